"""Refuse early what cannot be read, and name the cause."""

from chaiwen.errors import InputError

LARGEST = 200 * 2**20
"""Bytes in a file, in a folder, or in an archive once unpacked."""

_EXPORT = "请先转成 TXT、EPUB 或 DOCX 再试。"
_UNPACK = "请先解压，再指定里面的文件或文件夹。"
_SIGNATURES = (
    (0, b"%PDF", "PDF 文件", _EXPORT),
    (0, b"{\\rtf", "RTF 文档", _EXPORT),
    (0, b"\xd0\xcf\x11\xe0", "旧版或加了密码的 Word 文档", "请在 Word 或 WPS 里另存为不带密码的 DOCX 或 TXT。"),
    (60, b"BOOKMOBI", "Kindle 电子书（MOBI 或 AZW3）", _EXPORT),
    (0, b"Rar!\x1a", "RAR 压缩包", _UNPACK),
    (0, b"7z\xbc\xaf", "7z 压缩包", _UNPACK),
    (0, b"\x1f\x8b", "gzip 压缩包", _UNPACK),
    (0, b"\x89PNG", "图片", "请改用文字版。"),
    (0, b"\xff\xd8\xff", "图片", "请改用文字版。"),
)


def check_size(size: int, name: str) -> None:
    if size > LARGEST:
        raise InputError(f"「{name}」的内容超过了 {LARGEST >> 20} MB 的上限。请确认这是一本书；如果是合集，请先分开。")


def check_format(data: bytes, name: str) -> None:
    for offset, signature, kind, advice in _SIGNATURES:
        if data.startswith(signature, offset):
            raise InputError(f"「{name}」是{' ' * kind[0].isascii()}{kind}，不能直接读取。{advice}")
