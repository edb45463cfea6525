FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
# Installing also builds. What is packed is then installed without the development tools.
RUN npm ci && npm pack --ignore-scripts --pack-destination /tmp
RUN npm install --global --prefix /opt/gatehouse --ignore-scripts /tmp/gatehouse-*.tgz

FROM node:24-bookworm-slim
COPY --from=build /opt/gatehouse /opt/gatehouse
ENV PATH=/opt/gatehouse/bin:$PATH XDG_DATA_HOME=/data
# Without DATABASE_URL, the embedded database lives here.
RUN install -d -o node -g node /data
VOLUME /data
USER node
EXPOSE 3000
HEALTHCHECK --interval=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/health').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["gatehouse"]
CMD ["start", "--host", "0.0.0.0"]
