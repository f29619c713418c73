//! `noiseloom schema`.

use crate::Result;
use crate::messages::print;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result {
        print(noiseloom::catalogue::json_schema())
    }
}
