# This file has not been built or tested. docs/deployment.md says how it is meant to be used.
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
# `npm ci` also builds dist/. This image has the compiler that better-sqlite3 needs where it has no ready binary.
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/migrations migrations
COPY --from=build /app/templates templates
RUN ln -s /app/bin/linkroom.cjs /usr/local/bin/linkroom && install -d -o node -g node -m 0700 /data /backups
ENV LINKROOM_HOST=0.0.0.0 LINKROOM_PORT=3000 LINKROOM_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.LINKROOM_PORT}/health`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["linkroom"]
CMD ["serve"]
