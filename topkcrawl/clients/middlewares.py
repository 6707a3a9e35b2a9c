"""What a bot's requests need beyond those of a crawl for lists."""

from time import monotonic

from scrapy import Request
from scrapy.http import Response

from topkcrawl.crawl.failures import Refused
from topkcrawl.crawl.middlewares.revalidation import Revalidation
from topkcrawl.crawl.scope import HOPS, is_start
from topkcrawl.records import list_id
from topkcrawl.urls import site_of

DEADLINE = "topk_deadline"  # by time.monotonic()
TOO_SLOW = "no answer within TOPK_POLL_TIME_CAP"


class OwnPace:
    """Each site has its own queue, and is asked nothing more once its client's time is up."""

    def process_request(self, request: Request) -> None:
        request.meta["download_slot"] = site_of(request.url)
        if DEADLINE in request.meta and monotonic() > request.meta[DEADLINE]:
            raise Refused("time_cap", TOO_SLOW)


class RevalidateEveryPage(Revalidation):
    """A bot asks for the same pages again within one crawl, and keeps sections and feeds too."""

    async def spider_opened(self) -> None:
        pass

    async def process_request(self, request: Request) -> None:
        self.known = {list_id(request.url)}  # read before the first await
        await super().process_request(request)

    async def process_response(self, request: Request, response: Response) -> Response:
        response = await super().process_response(request, response)
        if HOPS in request.meta and not is_start(request):
            await self._keep(response)
        return response
