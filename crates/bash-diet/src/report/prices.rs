//! List prices: dated data that ships with us, under what the user's own `prices.json` says.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::transcripts::usage::Usage;
use anyhow::ensure;
use serde::Deserialize;

use crate::sys::{files, home};

const VERSION: u32 = 1;

/// US dollars for a million tokens.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    input: f64,
    output: f64,
    cache_write_5m: f64,
    cache_write_1h: f64,
    cache_read: f64,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    version: Option<u32>,
    #[serde(default)]
    pub date: String,
    models: BTreeMap<String, Price>,
    #[serde(skip)]
    has_own: bool,
}

impl Price {
    pub fn of(&self, usage: &Usage) -> f64 {
        let parts = [
            (usage.input, self.input),
            (usage.output, self.output),
            (usage.cache_write_5m, self.cache_write_5m),
            (usage.cache_write_1h, self.cache_write_1h),
            (usage.cache_read, self.cache_read),
        ];
        parts.iter().map(|(tokens, price)| *tokens as f64 * price).sum::<f64>() / 1e6
    }
}

impl Prices {
    pub fn path() -> PathBuf {
        home::dir().join("prices.json")
    }

    pub fn built_in() -> Prices {
        serde_json::from_str(include_str!("prices.json")).expect("a test parses the built-in prices")
    }

    pub fn load() -> anyhow::Result<Prices> {
        let (mut prices, own) = (Prices::built_in(), files::read_json::<Prices>(&Prices::path())?);
        ensure!(
            own.version.is_none_or(|version| version <= VERSION),
            "{} is for a later release",
            Prices::path().display()
        );
        prices.has_own = !own.models.is_empty();
        prices.models.extend(own.models.into_iter().map(|(model, price)| (plain_name(&model), price)));
        Ok(prices)
    }

    pub fn describe(&self) -> String {
        format!("the list prices of {}{}", self.date, if self.has_own { ", with your own over them" } else { "" })
    }

    /// None for a model that is not listed: one with a similar name can cost several times as much.
    pub fn get(&self, model: &str) -> Option<Price> {
        self.models.get(&plain_name(model)).copied()
    }
}

/// A model's name without the region, date and revision that providers put around it.
fn plain_name(model: &str) -> String {
    let model = model.to_ascii_lowercase();
    let from_name = &model[model.find("claude-").unwrap_or(0)..];
    let is_date = |part: &str| part.len() == 8 && part.bytes().all(|byte| byte.is_ascii_digit());
    let parts = from_name.trim_end_matches(":0").trim_end_matches("[1m]").split(['-', '@']);
    parts.filter(|part| !is_date(part) && *part != "v1").collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_price_is_found_under_each_providers_name_and_under_no_similar_one() {
        let prices = Prices::built_in();
        for model in
            ["claude-haiku-4-5-20251001", "us.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5@20251001"]
        {
            assert_eq!(prices.get(model).unwrap().output, 5.0, "{model}");
        }
        assert!(["claude-opus-5-99", "claude-opus-5-fast", "opus"].iter().all(|model| prices.get(model).is_none()));
    }
}
