"""A page that was read, from the web or from the installed docs."""

from msgspec import Struct

from lsp_search.common.messages import Message


class Post(Struct, frozen=True, kw_only=True):
    """A question, answer or comment of a thread."""

    content: str
    url: str | None = None
    votes: int | None = None
    accepted: bool = False
    opens_thread: bool = False


class Fix(Struct, frozen=True):
    """A release that is said to fix an issue."""

    version: str
    product: str | None = None  # where the text names one: "fixed in Node 20.1"


class Page(Struct, frozen=True, kw_only=True):
    url: str  # where the fetch ended
    title: str  # plain text
    content: str  # Markdown that is safe to show: no HTML, image or command link
    truncated: bool = False
    anchors: dict[str, int] = {}  # fragment to line of `content`, from 0
    posts: tuple[Post, ...] = ()
    notes: tuple[Message, ...] = ()  # shown above the content
    may_have_moved: bool = False  # a fetch provider does not say where redirects led it
    fixes: tuple[Fix, ...] = ()  # of an issue or pull request: the releases that it says have the fix
    provenance: Message | None = None  # of a local page: what it is from, which is the reason for its label
    online_url: str | None = None  # of installed docs: that version's website
    source_path: str | None = None  # of installed docs: where it is defined
    source_line: int | None = None  # from 0
