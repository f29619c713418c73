//! `noiseloom schema`.

use crate::Result;
use crate::messages::print;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result {
        print(serde_json::to_string_pretty(&noiseloom::catalogue::json_schema())?)
    }
}
