"""A REST API that gets a token, waits out rate limits, and pages."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NoReturn
from urllib.parse import urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry

from logdiff import __version__
from logdiff.errors import LogdiffError
from logdiff.post.job_log import say

_TIMEOUT_SECONDS = 30
_RATE_LIMIT_TRIES = 4
_LONGEST_WAIT_SECONDS = 300
_MAX_PAGES = 200
_MAX_REDIRECTS = 5
# A POST that failed may still have made its comment, so it is not repeated.
_RETRY = Retry(
    total=2,
    backoff_factor=0.5,
    status_forcelist=(500, 502, 503, 504),
    allowed_methods=("GET", "PUT", "PATCH"),
    raise_on_status=False,
    respect_retry_after_header=False,
)


class Refused(LogdiffError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@contextmanager
def unless_refused(*statuses: int) -> Iterator[None]:
    """Give up on the block if the API answers with one of these."""
    try:
        yield
    except Refused as error:
        if error.status not in statuses:
            raise


class _Incomplete(LogdiffError, LookupError):
    pass


class _Record(dict[str, Any]):
    def __missing__(self, key: str) -> NoReturn:
        raise _Incomplete(f"the API's answer has no {key!r}; check the API's address")


class Api:
    def __init__(self, url: str, token: str, headers: Mapping[str, str]) -> None:
        if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?(?:/[\w./~%-]*)?", url):
            raise LogdiffError("the API's address must look like https://host/path, with no user or password in it")
        if not re.fullmatch(r"[!-~]+", token):
            raise LogdiffError("the token holds a character that no token has; check how it was copied")
        self.url = url.rstrip("/")
        self.host = urlsplit(url).netloc
        self._origin = f"{urlsplit(url).scheme}://{self.host}/".lower()
        self._token = token
        self._session = requests.Session()
        self._session.headers.update({"User-Agent": f"logdiff/{__version__}", **headers})
        self._session.auth = lambda request: request  # or a .netrc would replace the token
        # With no other adapter, neither a redirect nor a link to the next page can take the token elsewhere.
        self._session.adapters.clear()
        self._session.mount(self._origin, HTTPAdapter(max_retries=_RETRY))

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self._data(self._send(method, self.url + path, body), dict)

    def pages(self, path: str, key: str | None = None) -> Iterator[Any]:
        """The items of a list, from all its pages. `key` names the list, if an object wraps it."""
        url = f"{self.url}{path}{'&' if '?' in path else '?'}per_page=100"
        for _ in range(_MAX_PAGES):
            response = self._send("GET", url)
            yield from self._data(response, dict)[key] if key else self._data(response, list)
            if not (url := response.links.get("next", {}).get("url", "")):
                return
        raise LogdiffError(f"{self.host}: the list has more than {_MAX_PAGES} pages")

    def download(self, path: str) -> bytes:
        """A file, which may lie on another host. That host does not get the token."""
        url = self.url + path
        for _ in range(_MAX_REDIRECTS):
            response = self._send("GET", url, follow=False)
            if not response.is_redirect:
                return response.content
            url = urljoin(url, response.headers["location"])
            if not url.lower().startswith(self._origin):
                return _download_without_token(url)
        raise LogdiffError(f"{self.host}: too many redirects")

    def _data(self, response: requests.Response, kind: type) -> Any:
        with suppress(ValueError):
            if isinstance(data := response.json(object_hook=_Record), kind):
                return data
        raise LogdiffError(f"{self.url} does not answer as the API does; check that address")

    def _send(self, method: str, url: str, body: object = None, follow: bool = True) -> requests.Response:
        for attempt in range(1, _RATE_LIMIT_TRIES + 1):
            response = self._request(method, url, body, follow)
            if (wait := _rate_limit_wait(response, attempt)) is None:
                break
            if wait > _LONGEST_WAIT_SECONDS or attempt == _RATE_LIMIT_TRIES:
                raise LogdiffError(f"{self.host}: the rate limit is used up; try again in {wait:.0f} seconds")
            say(f"{self.host}: rate limit reached; waiting {wait:.0f} seconds")
            time.sleep(wait)
        if not response.ok:
            said = " ".join(response.text.replace(self._token, "<SECRET>").split())[:200]
            raise Refused(f"{self.host}: {method} answered {response.status_code}: {said}", response.status_code)
        if response.request.method != method:
            raise LogdiffError(f"{self.host}: the project has moved, and nothing was posted; use its new name")
        return response

    def _request(self, method: str, url: str, body: object, follow: bool) -> requests.Response:
        try:
            return self._session.request(method, url, json=body, timeout=_TIMEOUT_SECONDS, allow_redirects=follow)
        except requests.exceptions.InvalidSchema as error:
            raise LogdiffError(f"{self.host} points to another address; the token was not sent there") from error
        except requests.RequestException as error:
            raise LogdiffError(f"{self.host} cannot be reached: {error}") from error


def _download_without_token(url: str) -> bytes:
    """The link is signed, so no message may quote it, or the answer, or an error of requests."""
    host = urlsplit(url).hostname
    with requests.Session() as session:
        session.mount(f"{urlsplit(url).scheme}://", HTTPAdapter(max_retries=_RETRY))
        try:
            response = session.get(url, timeout=_TIMEOUT_SECONDS)
        except requests.RequestException as error:
            raise LogdiffError(f"{host}: the download failed ({type(error).__name__})") from None
    if not response.ok:
        raise Refused(f"{host}: the download answered {response.status_code}", response.status_code)
    return response.content


def _rate_limit_wait(response: requests.Response, attempt: int) -> float | None:
    """In seconds, or None if the answer is not about a rate limit."""
    if response.status_code not in (403, 429):
        return None
    if (after := response.headers.get("retry-after", "")).isdecimal():
        return int(after)
    reset = response.headers.get("x-ratelimit-reset", "")
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(0, int(reset) + 1 - time.time())
    return 60 * attempt if response.status_code == 429 or "rate limit" in response.text.lower() else None
