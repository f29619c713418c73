//! The CPU back end and the facade. One target, so that it links once.

mod agreement;
mod cellular;
mod definition;
mod frozen;
mod lod;
mod olsen;
mod oracle;
mod quality;
mod refusals;
mod support;
mod terrain;
