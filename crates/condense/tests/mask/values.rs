//! Masking by value.

use super::*;

const VARIABLES: &[(&str, &str)] = &[
    ("API_TOKEN", PLANTED),
    ("PGPASSWORD", "postgres"),
    ("DATABASE_URL", "postgres://app:x7Kq2mZ9@db/app"),
    ("CACHE_URL", "redis://default:redis@cache"),
];

#[test]
fn a_secret_of_the_environment_is_masked_wherever_it_is_printed() {
    for command in ["./deploy", "echo $API_TOKEN", "curl -v h 2>&1 | grep -A 3 Auth | tail -n 5", "env; make"] {
        check_in(
            VARIABLES,
            command,
            "§\n> Authorization: token §\n{\"t\":\"x§\"}\nopening postgres://app:«x7Kq2mZ9»@db/app\n",
        );
    }
    let coloured = masked_in(VARIABLES, "./a | grep --color=always up", b"a made4\x1b[31mup\x1b[m7Value9x b\n", || 5);
    assert_eq!(coloured, b"a [masked] b\n");
    let key = pem("PRIVATE KEY", "TWFk4ZVVw7Qm9keQ1xY\nc2Vjb25k9IGxp2bmU=");
    check_in(
        &[("SIGNER", &key)],
        "./a",
        "bad key \"TWFk\": «TWFk4ZVVw7Qm9keQ1xY»\\n«c2Vjb25k9IGxp2bmU=»\n-----END PRIVATE KEY-----\n",
    );
}

#[test]
fn a_common_word_is_masked_only_after_its_name() {
    check_in(VARIABLES, "psql -l", "postgres | postgres\nredis://default:redis@cache is up\nPGPASSWORD=postgres16\n");
    check_in(VARIABLES, "python dump.py", "{'USER': 'postgres', 'PGPASSWORD': '«postgres»'}\n");
    check_in(VARIABLES, "node dump.js", "  PGPASSWORD: '«postgres»',\n  CACHE_URL: 'redis://default:«redis»@cache',\n");
    check_in(VARIABLES, "./dump.sh", "DB: PGPASSWORD=«postgres»\nPGPASSWORD -> «postgres»\n");
}

#[test]
fn only_a_value_that_is_long_and_odd_enough() {
    let everywhere = |name: &str, value: &str| {
        let variables = [(name, value), ("POSTGRES_DB", "shop_development")];
        masked_in(&variables, "./a", format!("is {value}.\n").as_bytes(), || 99) == b"is [masked].\n"
    };
    let uuid = "0b1f6471-1bf0-4dda-aec3-cb9272f09590";
    for value in ["Tr0ub4dor&3", "supersecret123", "correct horse battery", "abcdwxyzefghmnop", "k9$Lm2#pQ", uuid] {
        assert!(everywhere("DB_PASSWORD", value), "{value}");
    }
    for value in ["postgres", "password", "changeme", "development", "12345678", "test-secret", "shop_development"] {
        assert!(!everywhere("DB_PASSWORD", value), "{value}");
    }
    assert!(everywhere("SIGNING_KEY", uuid) && everywhere("THING", &token("ghp_").replace(['«', '»'], "")));
    for (name, value) in [
        ("SSH_KEY", "id_ed25519"),
        ("LICENSE_KEY", "shop-backend-service"),
        ("GOOGLE_APPLICATION_CREDENTIALS", "/home/kim/shop-4f2a9c1b7e3d.json"),
        ("CLIENT_SECRET", "/run/secrets/client_secret"),
        ("TOKEN_URL", "https://auth.example.com/oauth2/token"),
        ("PASSWORD_HASHER", "django.contrib.auth.hashers.Argon2PasswordHasher"),
        ("GIT_COMMIT", "0123456789abcdef0123456789abcdef01234567"),
    ] {
        assert!(!everywhere(name, value), "{name}");
    }
}

#[test]
fn file_reads_diffs_search_hits_and_the_raw_escape_stay_exact() {
    let output = format!("API_TOKEN={PLANTED}\nDB_PASSWORD=dev\nuse {PLANTED}\n");
    for command in [
        "cat .env",
        "cd app && sed -n 1,9p .env; echo ---; ls",
        "cat .env | grep TOKEN | sort",
        "grep TOKEN .env",
        "rg -n TOKEN",
        "git grep TOKEN",
        "find . -name '*.env' | xargs grep -h TOKEN",
        "git status; git diff",
        "git log -p -3",
        "git show HEAD:.env",
        "diff a b",
        "docker exec app cat .env",
        "for f in .env*; do echo $f; cat $f; done",
        "cat missing-by-now; make",
        "./deploy # bash-diet:raw",
    ] {
        check_in(VARIABLES, command, &output);
    }
}

#[test]
fn beside_them_other_programs_are_still_masked() {
    let file = format!("API_TOKEN={PLANTED}\nDB_PASSWORD=dev\n");
    let place = Place { variables: VARIABLES, files: &[("app/.env", &file), ("README", "a dev server\n")] };
    place.check("cd app && cat .env && make", &format!("{file}opening x://app:«x7Kq2mZ9»@db\n"));
    place.check("./deploy; head -n 5 README", "using §\nA=1\nDB_PASSWORD=«dev»\na dev server\n");
    place.check("cat app/.env; env", &format!("{file}HOME=/h\nPGPASSWORD=«postgres»\n"));
    place.check("git diff; ./deploy", &format!("@@ -1 +1 @@\n A_TOKEN=a\n B=c\n+token = '{PLANTED}'\nusing §\n"));
    place.check(
        "grep -rn TOKEN .; ./deploy",
        &format!("./.env:1:API_TOKEN={PLANTED}\n./.env-2-B={PLANTED}\ntoken: §\n"),
    );

    let source =
        format!("token = load()\nurl = 'db://a:b@c'\n  PASSWORD=x\n{}\n", token("ghp_").replace(['«', '»'], ""));
    check("env; cat app.py", &format!("A_TOKEN=§\n{source}"));
    check("docker inspect web; cat app.py", "  \"TOKEN=§\",\nurl = 'db://a:b@c'\n");
}
