FROM node:22-bookworm-slim AS build
WORKDIR /src
COPY . .
# The tarball decides what ships, and the lockfile the versions that it runs on.
RUN npm ci --ignore-scripts \
  && mkdir /app \
  && npm pack --pack-destination /tmp \
  && tar --extract --file /tmp/runledger-*.tgz --directory /app --strip-components 1 \
  && cp package-lock.json /app \
  && npm ci --prefix /app --omit=dev --ignore-scripts --workspaces=false

FROM node:22-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/packages/cli/bin/runledger.js /usr/local/bin/runledger \
  && install -d -o node -g node -m 700 /data

ENV NODE_ENV=production RUNLEDGER_HOST=0.0.0.0 RUNLEDGER_PORT=4680 RUNLEDGER_DATA_DIR=/data
# The image's user "node", by number so that Kubernetes can see that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 4680

HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.RUNLEDGER_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]

# No shell and no npm in between, so SIGTERM reaches node.
ENTRYPOINT ["runledger"]
CMD ["up"]
