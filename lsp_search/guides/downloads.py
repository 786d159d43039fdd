"""Downloads the archive that holds a manual: from the package index, from GitHub, or Python's own."""

import asyncio
import hashlib
import html
import re
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

import msgspec

from lsp_search.common.cache import Cache
from lsp_search.common.failures import Failure
from lsp_search.common.messages import Message, message
from lsp_search.common.progress import Progress
from lsp_search.common.settings import Settings
from lsp_search.context.ecosystems.python.package_index import PackageIndex, configured_index
from lsp_search.guides.editions import Edition, normal_name
from lsp_search.guides.files import MB
from lsp_search.net.http import Http, NetError, Request, Response
from lsp_search.sources.endpoint import endpoint_for
from lsp_search.sources.refusals import number, retry_after

SEARCH_BYTES = 40 * MB
INDEX_BYTES = 400 * MB
LISTING_BYTES = 32 * MB
LISTING_SECONDS = 30
DOWNLOAD_SECONDS = 600
MINUTE, HOUR, DAY = 60, 3600, 86400

_PUBLIC_INDEX = PackageIndex("https://pypi.org/simple")
_PYTHON_DOCS = "https://docs.python.org"
_SDIST = re.compile(r"(.+)-([^-]+)\.(?:tar\.(?:gz|bz2|xz)|tgz|zip)")


class Unavailable(Failure):
    """A manual could not be had in one way."""

    def __init__(self, reason: Message, seconds: float, *, is_absent: bool = False) -> None:
        """No search tries again for `seconds`. If there simply is none, neither does `index`."""
        super().__init__(reason)
        self.seconds = seconds
        self.is_absent = is_absent


class ArchiveTooLarge(Unavailable):
    pass


def absent(reason: Message) -> Unavailable:
    return Unavailable(reason, 7 * DAY, is_absent=True)


class _ListedFile(msgspec.Struct):
    filename: str
    url: str
    hashes: dict[str, str] = {}


class _Listing(msgspec.Struct):
    files: list[_ListedFile]


class Downloader(msgspec.Struct, frozen=True, kw_only=True):
    """Each method leaves an archive at `target`, or raises Unavailable."""

    http: Http
    cache: Cache
    settings: Settings
    progress: Progress
    edition: Edition
    target: Path
    max_bytes: int

    async def source_distribution(self) -> None:
        chosen = self.settings.endpoints.get("pypi")
        index = PackageIndex(chosen.rstrip("/")) if chosen else await asyncio.to_thread(configured_index)
        is_public, index = index is None, index or _PUBLIC_INDEX
        keys = {"Authorization": index.authorization} if index.authorization else {}
        accepted = {"Accept": "application/vnd.pypi.simple.v1+json, text/html;q=0.1"}
        url = f"{index.url}/{quote(normal_name(self.edition.name))}/"
        request = Request("GET", url, accepted, key_headers=keys, keys_optional=True)
        try:
            listing = await self.http.send(
                request, self.settings, max_bytes=LISTING_BYTES, timeout=LISTING_SECONDS
            )
        except NetError as error:
            raise Unavailable(error.reason, 5 * MINUTE) from None
        file = await asyncio.to_thread(_find_sdist, listing, self.edition) if _is_found(listing) else None
        if not file:
            raise absent(message("The package index has no source distribution of this version."))
        try:
            place, base = urlsplit(urljoin(listing.url, file.url)), urlsplit(index.url)
        except ValueError:
            raise Unavailable(
                message("The package index gives an address that is not valid."), HOUR
            ) from None
        # The index's login, whether in its address or apart, is for its own host alone.
        is_own = (place.scheme, place.netloc) == (base.scheme, base.netloc.rpartition("@")[2])
        url, keys = (place._replace(netloc=base.netloc).geturl(), keys) if is_own else (place.geturl(), {})
        # An index that the user chose may keep its files on a private network.
        reply = await self._download(Request("GET", url, key_headers=keys, keys_optional=True), is_public)
        if not _is_found(reply):
            raise _refused(reply)
        if not await asyncio.to_thread(_has_hash, self.target, file.hashes):
            raise Unavailable(
                message("{file} does not match the hash that the index gives.", file=file.filename), HOUR
            )

    async def release_tag(self, repository: str, forms: Sequence[str]) -> str:
        """Returns the tag. A miss costs quota too, so the form that worked for another version goes first."""
        key = repository, self.edition.name
        known = await self.cache.get("tag-form", key, str)
        for form in sorted(forms, key=lambda form: not known or form != known.value):
            tag = form.replace("{version}", self.edition.version)
            if await self._tarball(repository, tag):
                await self.cache.put("tag-form", key, form)
                return tag
        raise absent(message("{repository} has no tag for this version.", repository=repository))

    async def branch(self, repository: str, name: str) -> None:
        """Without a name, the default branch."""
        if not await self._tarball(repository, name):
            raise absent(message("{repository} was not found on GitHub.", repository=repository))

    async def python_docs(self) -> None:
        base, minor = self.settings.endpoints.get("python", _PYTHON_DOCS).rstrip("/"), self.edition.version

        async def get(path: str) -> bool:
            request = Request("GET", f"{base}/{minor}/{path}")
            return _is_found(await self._download(request, base == _PYTHON_DOCS))

        if await get(f"archives/python-{minor}-docs-text.tar.bz2"):
            return
        # Before 3.12 the name has the number of the latest patch, which only the download page tells.
        page = await asyncio.to_thread(self.target.read_bytes) if await get("download.html") else b""
        named = re.search(rb"python-[\w.+]{1,20}-docs-text\.tar\.bz2", page)
        if not (named and await get(f"archives/{named[0].decode()}")):
            raise absent(message("No archive of the docs was found for this version."))

    async def _tarball(self, repository: str, ref: str) -> bool:
        github = endpoint_for("github", self.settings)
        limited = await self.cache.get("github-limit", github.identity, float)
        if limited and limited.age < limited.value:
            raise _rate_limited(limited.value - limited.age)
        url = github.url(f"/repos/{repository}/tarball/{quote(ref, safe='@')}".rstrip("/"))
        keys = {"Authorization": f"Bearer {github.key}"} if github.key else {}
        reply = await self._download(
            Request("GET", url, key_headers=keys, keys_optional=True), not github.chosen
        )
        is_spent = reply.headers.get("x-ratelimit-remaining") == "0" or "retry-after" in reply.headers
        if reply.status == 429 or (reply.status == 403 and is_spent):
            reset = number(reply.headers.get("x-ratelimit-reset", ""))
            seconds = min(max(retry_after(reply, reset - time.time() if reset else HOUR), 1), HOUR)
            await self.cache.put("github-limit", github.identity, float(seconds))
            raise _rate_limited(seconds)
        if reply.status == 401 and github.key:
            raise Unavailable(message("GitHub rejected the key. Check githubToken."), HOUR)
        return _is_found(reply)

    async def _download(self, request: Request, is_guarded: bool) -> Response:
        what = message("Downloading the manual of {release}", release=self.edition.title)
        self.progress(what, None)
        try:
            return await self.http.download(
                request,
                self.settings,
                self.target,
                max_bytes=self.max_bytes,
                timeout=DOWNLOAD_SECONDS,
                guarded=is_guarded,
                on_progress=lambda received, total: self.progress(what, received / total if total else None),
            )
        except NetError as error:
            if error.cause != "too-large":
                raise Unavailable(error.reason, 5 * MINUTE) from None
            if self.max_bytes < INDEX_BYTES:
                reason = message(
                    "Its archive is over {size} MB, which is too large for a search. Run index to get it.",
                    size=self.max_bytes // MB,
                )
                raise ArchiveTooLarge(reason, 30 * DAY) from None
            reason = message("Its archive is over the limit of {size} MB.", size=self.max_bytes // MB)
            raise ArchiveTooLarge(reason, 30 * DAY, is_absent=True) from None


def tag_forms(edition: Edition, repository: str) -> list[str]:
    """Where a repository holds several packages, a bare version may be another's, so the name goes first."""
    short = edition.name.rpartition("/")[2].lower()
    named = [f"{edition.name}@{{version}}" if edition.ecosystem == "npm" else f"{short}-{{version}}"]
    named.append(f"{short}-v{{version}}")
    bare = ["v{version}", "{version}"]
    is_own = normal_name(short).replace("-", "") in normal_name(repository.partition("/")[2]).replace("-", "")
    return [*bare, *named] if is_own else [*named, *bare]


def _is_found(reply: Response) -> bool:
    if reply.status not in (200, 404, 410):
        raise _refused(reply)
    return reply.status == 200


def _refused(reply: Response) -> Unavailable:
    host = urlsplit(reply.url).hostname or ""
    if reply.status == 429:
        reason = message("The rate limit of {host} was reached.", host=host)
    else:
        reason = message("{host} answered with HTTP {status}.", host=host, status=reply.status)
    return Unavailable(reason, min(retry_after(reply, 10 * MINUTE), DAY))


def _rate_limited(seconds: float) -> Unavailable:
    return Unavailable(message("GitHub's rate limit was reached. Setting githubToken raises it."), seconds)


def _find_sdist(listing: Response, edition: Edition) -> _ListedFile | None:
    try:
        files = msgspec.json.decode(listing.body, type=_Listing).files
    except (msgspec.DecodeError, RecursionError):
        links = re.findall(
            r"""href\s*=\s*["']?([^"'\s>]+)""", listing.body.decode(errors="replace"), re.IGNORECASE
        )
        files = [_listed(html.unescape(link)) for link in links if ".whl" not in link]
    wanted = normal_name(edition.name), _normal_version(edition.version)
    for file in files:
        found = _SDIST.fullmatch(file.filename)
        if found and (normal_name(found[1]), _normal_version(found[2])) == wanted:
            return file
    return None


def _normal_version(version: str) -> str:
    """`2.0.0` is `2`."""
    return re.sub(r"(?:\.0+)+(?!\.?\d)", "", version.lower(), count=1)


def _listed(link: str) -> _ListedFile:
    url, _, fragment = link.partition("#")
    algorithm, _, digest = fragment.partition("=")
    return _ListedFile(unquote(url.partition("?")[0].rpartition("/")[2]), url, {algorithm: digest})


def _has_hash(path: Path, hashes: dict[str, str]) -> bool:
    """An index need not give one."""
    name = next((name for name in ("sha256", "sha512", "sha384", "sha1", "md5") if hashes.get(name)), None)
    with path.open("rb") as file:
        return not name or hashlib.file_digest(file, name).hexdigest() == hashes[name].lower()
