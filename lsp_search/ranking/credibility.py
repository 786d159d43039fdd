"""Labels a page high, medium or low, and says why."""

import re
from collections.abc import Mapping

from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.common.settings import Rating
from lsp_search.context.stack import Stack
from lsp_search.known.sites import SiteAddress, SiteTable, address, official, site_kind
from lsp_search.known.technologies import for_import, for_language, for_package
from lsp_search.ranking.copies import listed_copy_of, shaped_like_copy_of
from lsp_search.ranking.ownership import Owners, is_go_standard
from lsp_search.ranking.result import Label

WELL_VOTED = 25
# Only where a country reserves the name: anyone can hold edu.io or gov.me.
_ACADEMIC = re.compile(
    r"\.(?:edu|edu\.(?:ar|au|bd|br|cn|co|ec|eg|gr|hk|in|kz|lb|mo|mx|my|ng|np|pe|ph|pk|pl|sa|sg|tr|tw|ua|uy|vn)"
    r"|ac\.(?:ae|at|bd|be|cn|cy|id|il|in|ir|jp|ke|kr|lk|nz|rs|th|uk|za))$"
)
_GOVERNMENT = re.compile(
    r"\.(?:gov|mil|gov\.(?:ae|ar|au|bd|br|cn|co|cz|eg|gr|hk|ie|il|in|it|kz|mo|my|ng|ph|pk|pl|pt|ru|sa|sg|tr|tw"
    r"|ua|uk|vn|za)|go\.(?:id|jp|ke|kr|th)|gob\.(?:ar|cl|es|mx|pe)|gouv\.fr|govt\.nz|gv\.at|gc\.ca)$"
)
_FORUM_HOST = re.compile(
    r"(?:forums?|discuss|discourse|discussions?|community|answers|lists|bugs|issues)\..+\."
)
_UNKNOWN = Label("medium", message("Nothing is known about this site"))


def label(url: str, stack: Stack, sites: Mapping[str, Rating]) -> Label:
    return CredibilityRater(stack, sites).label(Hit(title="", url=url), address(url))


class CredibilityRater:
    """Labels many pages for one stack."""

    def __init__(self, stack: Stack, sites: Mapping[str, Rating]) -> None:
        self.owners = Owners(stack)
        # Later entries first, so that of two spellings of one site the later layer's wins.
        self._ratings = SiteTable(
            (address(site.strip().removeprefix("*.")), rating)
            for site, rating in reversed(list(sites.items()))
        )

    def rating(self, page: SiteAddress) -> Rating | None:
        return self._ratings.find(page)

    def label(self, hit: Hit, page: SiteAddress) -> Label:
        return (
            _by_rating(self.rating(page))
            or self._by_owner(hit, page)
            or _by_kind(hit, page)
            or _by_address(page)
            or _UNKNOWN
        )

    def may_be_copy(self, page: SiteAddress) -> bool:
        """False for every site known to carry work of its own, and for those that the user trusts."""
        if self.rating(page) in ("high", "medium"):
            return False
        verdict = self.label(Hit(title="", url=""), page)
        return verdict is _UNKNOWN or verdict.credibility == "low"

    def _by_owner(self, hit: Hit, page: SiteAddress) -> Label | None:
        if _is_forum(page):
            return None
        package = self.owners.of(page)
        if package and site_kind(page) == "forge":
            if hit.state:
                state = message("Open issue") if hit.state == "open" else message("Closed issue")
                return Label(
                    "high", message("{issue} in {name}'s own tracker", issue=state, name=package.name)
                )
            return Label("high", message("The repository of your dependency {name}", name=package.name))
        if package and not package.standard:
            return Label("high", message("Official docs of your dependency {name}", name=package.name))
        if name := _documented(page) or (package and package.name):
            return Label("high", message("Official docs of {name}", name=name))
        return None


def _by_rating(rating: Rating | None) -> Label | None:
    match rating:
        case "high":
            return Label(rating, message("You rated this site high"))
        case "medium":
            return Label(rating, message("You rated this site medium"))
        case "low":
            return Label(rating, message("You rated this site low"))
        case "block":
            return Label("low", message("You blocked this site"))
    return None


def _documented(page: SiteAddress) -> str | None:
    """Anyone can publish on docs.rs and pkg.go.dev, so there only well-known packages count."""
    if page.host == "pkg.go.dev":
        known = (
            for_language("go")
            if is_go_standard(page)
            else for_import("go", re.sub("@[^/]*", "", page.path[1:]))
        )
    elif page.host == "docs.rs":
        known = for_package("cargo", page.path.removeprefix("/crate/").lstrip("/").partition("/")[0])
    else:
        return docs.technology if (docs := official(page)) else None
    return known.name if known else None


def _is_forum(page: SiteAddress) -> bool:
    return site_kind(page) == "forum" or bool(_FORUM_HOST.match(page.host))


def _by_kind(hit: Hit, page: SiteAddress) -> Label | None:
    if original := listed_copy_of(page):
        return Label("low", message("A site known to copy {original}", original=original))
    match site_kind(page):
        case "stackexchange":
            return _by_votes(hit)
        case "forge" if hit.state:
            return Label("medium", message("Open issue") if hit.state == "open" else message("Closed issue"))
        case "forge":
            return Label("medium", message("A public code host, where anyone can publish"))
        case "registry":
            return Label("medium", message("A package's own page, on a site where anyone can publish"))
        case "open-publishing":
            return Label("medium", message("A site where anyone can publish"))
        case "tutorials":
            return Label("medium", message("An independent tutorial site"))
    return Label("medium", message("A community discussion")) if _is_forum(page) else None


def _by_votes(hit: Hit) -> Label:
    if hit.votes is not None and hit.votes < 0:
        return Label("low", message("A question that was voted down ({votes})", votes=hit.votes))
    if hit.accepted:
        return Label("high", message("Has an accepted answer (score {votes})", votes=hit.votes or 0))
    if hit.votes is None:
        return Label("medium", message("Community questions and answers"))
    if hit.votes >= WELL_VOTED:
        return Label("high", message("A well-voted question (score {votes})", votes=hit.votes))
    return Label("medium", message("No accepted answer (score {votes})", votes=hit.votes))


def _by_address(page: SiteAddress) -> Label | None:
    if _ACADEMIC.search(f".{page.host}"):
        return Label("high", message("A university's or school's site"))
    if _GOVERNMENT.search(f".{page.host}"):
        return Label("high", message("A government site"))
    if original := shaped_like_copy_of(page):
        return Label("low", message("Its address looks like that of a copy of {original}", original=original))
    return None
