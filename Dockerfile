FROM node:22-slim AS build
WORKDIR /source
COPY . .
RUN npm pack && npm install --prefix /opt/relevo --ignore-scripts --no-audit --no-fund ./relevo-*.tgz

FROM node:22-slim
COPY --from=build /opt/relevo /opt/relevo
RUN install -d -o node -g node -m 700 /data
ENV PATH=/opt/relevo/node_modules/.bin:$PATH RELEVO_HOST=0.0.0.0 RELEVO_DATA_DIR=/data NEXT_TELEMETRY_DISABLED=1
ENV MALLOC_MMAP_THRESHOLD_=1048576 MALLOC_TRIM_THRESHOLD_=16777216
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT ?? 3000}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["relevo", "start"]
