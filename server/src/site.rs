//! The scheme and host that a client asked for, as its request and any proxies tell them.

use axum::http::HeaderMap;
use axum::http::uri::Authority;

/// As `https://code.example.org`, for addresses that must be whole.
pub fn site(headers: &HeaderMap) -> String {
    // Each proxy adds to the list, so the first entry is of the one that the client reached.
    let first = |name: &str| Some(headers.get(name)?.to_str().ok()?.split(',').next()?.trim());
    // RFC 7239 writes an entry as `for=192.0.2.1;proto=https;host="example.org:8443"`.
    let forwarded = |key: &str| {
        let mut pairs = first("forwarded")?.split(';').filter_map(|pair| pair.split_once('='));
        let (_, value) = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;
        Some(value.trim().trim_matches('"'))
    };
    let scheme = first("x-forwarded-proto").or(forwarded("proto"));
    let is_secure = scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case("https"));
    let hosts = [first("x-forwarded-host"), forwarded("host"), first("host")];
    let is_host = |host: &&str| !host.contains('@') && host.parse::<Authority>().is_ok();
    let host = hosts.into_iter().flatten().find(is_host).unwrap_or("localhost");
    format!("{}://{host}", if is_secure { "https" } else { "http" })
}
