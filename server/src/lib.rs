//! Concord over HTTP: pages at OpenGrok's addresses, and the JSON API.
//!
//! Nothing here decides what matches or how it ranks. Handlers are plain functions that run off
//! the async threads.

mod access;
mod api;
mod app;
mod assets;
mod caching;
mod connections;
mod content;
mod context;
mod error;
mod gate;
mod host;
mod limits;
mod links;
mod listener;
mod live;
mod metrics;
mod opengrok;
mod pages;
mod params;
mod questions;
mod released;
mod routes;
mod settings;
mod site;

pub use access::Access;
pub use listener::listen;
pub use live::Opening;
pub use released::{Start, router, serve};
pub use routes::route_patterns;
pub use settings::Settings;
