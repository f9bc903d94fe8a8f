//! Containers, clusters, clouds and transfers.

mod docker;
mod infrastructure;
mod kubectl;
mod service_log;
mod transfers;

use super::Recogniser;

pub const ALL: &[Recogniser] = &[
    docker::BUILD,
    docker::DOCKER,
    infrastructure::TERRAFORM,
    infrastructure::PULUMI,
    kubectl::DESCRIBE,
    kubectl::HELM,
    transfers::CURL,
    transfers::WGET,
    transfers::RSYNC,
    transfers::PING,
    transfers::CLOUD,
    service_log::SERVICE_LOG,
];
