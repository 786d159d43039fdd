import subprocess
import sys

PROGRAM = """
import sys
from lsp_search.common.tfidf import TfidfVectorizer

assert TfidfVectorizer().fit_transform(["green tea", "black tea"]).shape == (2, 3)
from scipy.stats import norm

print(norm.cdf(0))
"""


def test_the_deferred_module_still_loads_for_whoever_uses_it():
    assert subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True).stdout == "0.5\n"
