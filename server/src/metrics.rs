//! What Prometheus reads at `/metrics`.

use std::time::Duration;

use axum::http::StatusCode;
use concord_engine::Tree;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::error::{Error, Result};

type Labels<const N: usize> = [(&'static str, String); N];

/// Clones share their counts. A route is its pattern, so no label holds a tree's name.
#[derive(Clone)]
pub struct Metrics {
    requests: Family<Labels<2>, Counter>,
    latency: Family<Labels<1>, Histogram>,
    pub load_failures: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            requests: Family::default(),
            latency: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.001, 2.0, 16))
            }),
            load_failures: Counter::default(),
        }
    }
}

impl Metrics {
    /// Counts one answer.
    pub fn record(&self, route: &str, status: StatusCode, time: Duration) {
        let route = ("route", route.to_owned());
        self.requests.get_or_create(&[route.clone(), ("status", status.as_str().into())]).inc();
        self.latency.get_or_create(&[route]).observe(time.as_secs_f64());
    }

    /// The counts, and the state of `trees`, in the OpenMetrics format.
    pub fn report(&self, trees: &[Tree]) -> Result<String> {
        let [ages, stale, files] = std::array::from_fn(|_| Family::<Labels<1>, Gauge>::default());
        for tree in trees {
            let labels = [("tree", tree.name.clone())];
            ages.get_or_create(&labels)
                .set(tree.indexed_at.duration_until(jiff::Timestamp::now()).as_secs());
            stale.get_or_create(&labels).set(tree.origin.stale.is_some().into());
            files.get_or_create(&labels).set(tree.file_ids().len() as i64);
        }
        let Metrics { requests, latency, load_failures } = self.clone();
        let mut registry = Registry::with_prefix("concord");
        registry.register("requests", "Requests answered", requests);
        registry.register("request_duration_seconds", "Time to answer", latency);
        registry.register(
            "index_load_failures",
            "Tries to open a new index that failed",
            load_failures,
        );
        registry.register(
            "tree_age_seconds",
            "Time since the tree was last read from its source",
            ages,
        );
        registry.register("tree_stale", "Whether the tree's last update failed", stale);
        registry.register("tree_files", "Files in the tree", files);
        let heap = ConstGauge::new(concord_engine::heap::held() as i64);
        registry.register("heap_bytes", "Memory that counts against --memory", heap);
        let mut text = String::new();
        encode(&mut text, &registry).map_err(Error::internal)?;
        Ok(text)
    }
}
