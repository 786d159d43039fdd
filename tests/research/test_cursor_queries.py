"""What is sent for the name under the cursor."""

import pytest

from lsp_search.query.rewrite import rewrite
from lsp_search.research.arguments import SearchArguments
from tests.context.workspace import Workspace

GO = 'package a\nimport (\n"net/http"\n"github.com/gin-gonic/gin"\n)\nfunc f(c *gin.Context) { %s }'
JAVA = "import org.springframework.web.client.RestTemplate;\nclass A { void f(RestTemplate rest) { %s; } }"


@pytest.mark.parametrize(
    ("file", "text", "sent"),
    [
        ("a.go", GO % "http.G$0et(a)", "golang http Get"),
        ("a.go", GO % "c.JS$0ON(a)", "golang gin JSON"),
        ("a.go", GO % "c.Keys.Falcon$0Ledger(a)", ""),
        ("A.java", JAVA % "rest.getFor$0Object(a)", "spring RestTemplate.getForObject"),
        ("A.java", JAVA % "rest.getForObject(a).getFalcon$0Ledger()", ""),
        ("a.ts", "JSON.pa$0rse(a)", "typescript JSON.parse"),
        ("a.ts", "falcon.ma$0p(a)", "typescript map"),
        ("a.ts", "const items = [];\nitems.ma$0p(a)", "typescript map"),
    ],
)
def test_a_member_is_sent_with_its_public_owner(tmp_path, file, text, sent):
    workspace = Workspace(tmp_path).write({"go.mod": "module a\nrequire github.com/gin-gonic/gin v1.9.0"})
    stack = workspace.stack(file, text)
    question = SearchArguments().question(stack, from_agent=False)
    assert rewrite(question, stack, workspace.settings).sent.text == sent
