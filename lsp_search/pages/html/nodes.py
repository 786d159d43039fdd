"""Sets of elements, and how they lie within one another."""

from selectolax.lexbor import LexborNode

MAX_MATCHES = 1000
_MAX_CLIMB = 40


def select(parent: LexborNode, selector: str) -> list[LexborNode]:
    """Each match once, or none if there are too many to examine."""
    nodes = list({node.mem_id: node for node in parent.css(selector)}.values())
    return nodes if len(nodes) <= MAX_MATCHES else []


def ancestors(node: LexborNode, limit: int = _MAX_CLIMB) -> list[LexborNode]:
    found: list[LexborNode] = []
    above = node.parent
    while above is not None and len(found) < limit:
        found.append(above)
        above = above.parent
    return found


def outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    known = {node.mem_id for node in nodes}
    return [node for node in nodes if not any(above.mem_id in known for above in ancestors(node))]


def innermost(nodes: list[LexborNode]) -> list[LexborNode]:
    outer = {above.mem_id for node in nodes for above in ancestors(node)}
    return list({node.mem_id: node for node in nodes if node.mem_id not in outer}.values())
