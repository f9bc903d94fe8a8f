//! Containers, clusters, clouds and transfers.

mod ansible;
mod docker;
mod infrastructure;
mod kubectl;
mod transfers;

use super::Recogniser;

pub const ALL: &[Recogniser] = &[
    docker::BUILD,
    docker::DOCKER,
    infrastructure::TERRAFORM,
    infrastructure::PULUMI,
    ansible::ANSIBLE,
    kubectl::DESCRIBE,
    kubectl::HELM,
    transfers::CURL,
    transfers::WGET,
    transfers::RSYNC,
    transfers::CLOUD,
];
