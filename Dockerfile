# Untested, for want of a container engine. docs/installing.md says how to run it.
FROM node:22-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --pack-destination /tmp
WORKDIR /app
RUN npm install --omit=optional /tmp/butler-search-*.tgz @photostructure/sqlite@1

FROM node:22-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
RUN mkdir /indexes && chown node /indexes
ENV PATH=/app/node_modules/.bin:$PATH BUTLER_SEARCH_INDEX_DIR=/indexes
USER node
EXPOSE 4180
ENTRYPOINT ["butler-search"]
CMD ["serve", "--host", "0.0.0.0", "--index"]
