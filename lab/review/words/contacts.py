"""E-mail addresses and phone numbers, which people type into a search box, and which are nobody else's business."""

import regex

_EMAIL = r"(?<![\w.+%'-])[\w.+%'-]+@(?:(?:[\w-]+\.)+\p{L}{2,}|\p{L}{2,})"
_GAP = r"[\s\p{Pd}\p{Cf}./()]{1,3}"
_CUE = r"(?:call|tel|telephone|phone|fax|whatsapp)"
_YEAR = r"(?:19|20)\d\d"
# A row of digits counts only in the shape of a phone number, so model numbers, sizes and years stay.
_PHONES = (
    rf"(?:\+\s?|00)[1-9](?:(?:{_GAP})?\d){{7,14}}",  # +44 20 7946 0958
    rf"0[1-9](?:(?:{_GAP})?\d){{7,9}}",  # 020 7946 0958
    rf"0[1-9]\d{{1,3}}{_GAP}\d{{7,8}}",  # 0151 12345678
    rf"(?:1(?:{_GAP})?)?[2-9]\d\d(?:{_GAP})?\d{{3}}(?:{_GAP})?\d{{4}}",  # (415) 555-0123
    rf"[6-9]\d{{4}}{_GAP}\d{{5}}",  # 98765 43210
    rf"(?<=\b{_CUE}\W{{1,3}})(?!{_YEAR}\D)\d(?:[ .-]?\d){{6,11}}",  # call 555-0123
)
_PHONE = rf"(?<!\w|\w-|\d\.)\(?(?:{'|'.join(_PHONES)})(?!\w|-\d)"
_CONTACT = regex.compile(rf"(?P<email>{_EMAIL})|{_PHONE}", regex.IGNORECASE)
_SIGN = regex.compile(r"@|\d\d")  # most texts have neither, and this is far quicker to look for


def masked(text: str) -> str:
    if not _SIGN.search(text):
        return text
    return _CONTACT.sub(lambda found: "[e-mail]" if found["email"] else "[phone]", text)


def around_contacts(text: str) -> list[str]:
    """The stretches of a text before, between and after its addresses and phone numbers."""
    return _CONTACT.sub("\0", text).split("\0") if _SIGN.search(text) else [text]
