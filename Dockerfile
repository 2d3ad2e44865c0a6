FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 concord \
    && install -d -o concord /index
COPY --from=build /source/target/release/concord /usr/local/bin/
COPY fixtures /etc/fixtures
COPY deploy/concord.toml /etc/concord/
USER concord
ENV CONCORD_INDEX=/index
EXPOSE 8080
ENTRYPOINT ["concord"]
CMD ["serve", "--listen", "0.0.0.0:8080", "--wait"]
