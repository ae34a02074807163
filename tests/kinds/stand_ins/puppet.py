"""A stand-in for the Puppet app, whose pictures are all white, or all black in dark mode."""

import asyncio
from io import BytesIO
import math

from aiohttp import web
from PIL import Image


class Puppet:
    """Like the real one, it keeps a page open, and stores a theme that it is asked for as its user's."""

    def __init__(self, house):
        self.house = house
        self.is_token_good = True
        self.requests_left = math.inf
        self.seconds_to_open = 0
        self.pages = []
        self.waits = []
        self.sign_in(house.user)

    def sign_in(self, user):
        self.user = user
        self._last_theme = None

    async def handle(self, request):
        query = request.query
        self.requests_left -= 1
        if self.requests_left < 0:
            return web.Response(status=500, text="Internal error taking screenshot")
        if not self.is_token_good:
            return web.Response(status=500, text=f"Cannot open page: {request.path}")
        if self.pages[-1:] != [request.path]:
            self.pages.append(request.path)
            await asyncio.sleep(self.seconds_to_open)
        self.waits.append(query.get("wait"))
        theme = {"theme": query.get("theme", ""), "dark": "dark" in query}
        if any(theme.values()) and theme != self._last_theme:
            self._last_theme = theme
            await self.house.ws("frontend/set_user_data", user=self.user, key="theme", value=theme)
        stored = await self.house.ws("frontend/get_user_data", user=self.user, key="theme")
        color = "black" if (stored["value"] or {}).get("dark") else "white"
        size = [*map(int, query["viewport"].replace("auto", "3000").split("x"))]
        Image.new("RGB", size, color).save(data := BytesIO(), "PNG")
        return web.Response(body=data.getvalue())
