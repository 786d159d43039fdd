import io
import tarfile
import zipfile

import pytest

from lsp_search.common.failures import Failure
from lsp_search.guides import files
from lsp_search.guides.files import read_files
from tests.guides.archives import tarball

DOCS = {"docs/a.md": b"A", "README.md": b"R"}


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in content.items():
            archive.writestr(f"tea/{path}", data)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "archive").write_bytes(data)
        return read_files(tmp_path / "archive")

    return read


@pytest.mark.parametrize("pack", [tarball, zipped, lambda content: tarball(content, "./", "xz")])
def test_an_archive_gives_its_text_files(read, pack):
    assert read(pack(DOCS | {"logo.png": b"P", "big.py": bytes(files.MAX_EXAMPLE_BYTES + 1)})) == DOCS


def test_an_archive_cannot_name_or_link_to_a_file_outside(read, tmp_path):
    buffer = io.BytesIO(tarball(DOCS | {"../../escaped.md": b"E"}, compression=""))
    with tarfile.open(fileobj=buffer, mode="a") as archive:
        link = tarfile.TarInfo("project-1.0/docs/secret.md")
        link.type, link.linkname = tarfile.SYMTYPE, "/etc/passwd"
        archive.addfile(link)
    assert read(buffer.getvalue()) == DOCS
    assert [path.name for path in tmp_path.iterdir()] == ["archive"]


def test_a_link_in_an_archive_gives_the_file_that_it_leads_to(read):
    buffer = io.BytesIO(tarball(DOCS, compression=""))
    with tarfile.open(fileobj=buffer, mode="a") as archive:
        link = tarfile.TarInfo("project-1.0/docs/index.md")
        link.type, link.linkname = tarfile.SYMTYPE, "../README.md"
        archive.addfile(link)
    assert read(buffer.getvalue()) == DOCS | {"docs/index.md": b"R"}


def test_a_link_in_a_folder_cannot_leave_it(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("A")
    (tmp_path / "secret.md").write_text("S")
    (tmp_path / "docs/b.md").symlink_to(tmp_path / "secret.md")
    assert read_files(tmp_path / "docs") == {"a.md": b"A"}


@pytest.mark.parametrize(
    ("limit", "said"),
    [("MAX_FILES", "files"), ("MAX_UNPACKED_BYTES", "unpacks to"), ("MAX_TEXT_BYTES", "MB of text")],
)
@pytest.mark.parametrize("pack", [tarball, zipped])
def test_an_archive_past_a_limit_is_refused(read, monkeypatch, pack, limit, said):
    monkeypatch.setattr(files, limit, 1)
    with pytest.raises(Failure, match=said):
        read(pack(DOCS))


def test_a_huge_name_is_refused_before_it_is_read(read):
    assert read(tarball({"a" * 300 + ".md": b"A"})) == {"a" * 300 + ".md": b"A"}
    with pytest.raises(Failure, match="damaged"):
        read(tarball(DOCS | {"a" * files.MAX_HEADER_BYTES + ".md": b"A"}))


@pytest.mark.parametrize("data", [b"", b"<html>Sign in</html>", tarball(DOCS)[:-40], zipped(DOCS)[:-10]])
def test_what_is_no_whole_archive_is_refused(read, data):
    with pytest.raises(Failure, match="damaged"):
        read(data)
