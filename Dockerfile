FROM python:3.11-slim-bookworm

COPY . /src
RUN sh /src/scripts/install.sh /opt/topkcrawl
RUN useradd --system --uid 800 --create-home --home-dir /var/lib/topkcrawl topkcrawl

ENV PATH=/opt/topkcrawl/bin:$PATH PLAYWRIGHT_BROWSERS_PATH=0 TOPK_DATA_DIR=/var/lib/topkcrawl/data
USER topkcrawl
WORKDIR /var/lib/topkcrawl
VOLUME /var/lib/topkcrawl
EXPOSE 8000
CMD ["topkcrawl", "serve", "--host", "0.0.0.0"]
