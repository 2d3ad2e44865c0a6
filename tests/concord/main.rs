//! Concord as its users meet it. One binary holds all these tests, so that it links once.

mod access;
mod api;
mod commands;
mod completion;
mod cpp;
mod damage;
mod deployment;
mod git;
mod history;
mod http;
mod languages;
mod old_addresses;
mod opengrok;
mod operations;
mod pages;
mod parameters;
mod plain_scan;
mod released;
mod search;
mod shape;
mod store;
mod support;
mod symbol_pages;
mod symbols;
mod sync;
mod tablegen;
