FROM rust:1.100-bookworm AS build
COPY . /source
RUN cargo install --locked --path /source --root /installed

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /data docmend
COPY --from=build /installed/bin/docmend /usr/local/bin/
USER docmend
WORKDIR /data
VOLUME /data
ENV DOCMEND_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["docmend"]
CMD ["serve"]
