"""Recognises the furniture of a site by what it says, where its markup does not tell."""

import re

from lsp_search.pages.html.model import LayoutBlock

_LONGEST = 600  # bytes
_NOTICE = re.compile(
    r"""\W{0,4}(?:
      ©|copyright[ ](?:©|\(c\)|\d)|was[ ]this[ ]\w+[ ]helpful|edit[ ](?:this[ ]page|on[ ]git)|share[ ]this\b
    | last[ ](?:updated|modified)\b|you[ ]are[ ]here|you[ ]m\w+[ ]also[ ]like
    | related[ ](?:posts|articles|stories)\W*$|(?:previous|next)[ ](?:post|article|page)\W*(?:$|\x00)
    | [上下]一[篇条页][:： \x00]|(?:免责|版权|特别)声明|声明[:：]
    | (?:责任编辑|责编|编辑|校对|审核|[主承]办单位)[:：\ ]
    | 本文(?:作者|链接|地址)[:：]|(?:相关|推荐|延伸|热门)(?:阅读|文章|新闻|推荐|稿件)|猜你喜欢|分享[到至]|打赏
    | 扫一扫|打印本页|关闭窗口|返回(?:顶部|列表)|[您你]?(?:当前|现在|所在)的?位置[:：]
    ) | .*?(?:ICP[备证]|公网安备|版权所有|转载请注明|all[ ]rights[ ]reserved)""",
    re.IGNORECASE | re.VERBOSE,
)


def is_notice(block: LayoutBlock) -> bool:
    """A legal line, a credit, a control, or the heading of other pages' links."""
    return block.kind != "code" and block.size < _LONGEST and _NOTICE.match(block.text) is not None
