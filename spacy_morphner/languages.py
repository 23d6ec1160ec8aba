"""What differs by language, as data. A language with no row gets the defaults."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Conventions:
    dotless_i: bool = False
    """`I` pairs with `ı`, and `İ` with `i`."""
    endings: str = ""
    """A pattern for what an apostrophe sets off after a name, in lower case without diacritics."""
    joiners: str = ""
    """Marks that stay inside a word, besides the apostrophe."""
    ordinal_digits: int = 2
    """A number of up to this many digits keeps the full stop after it."""
    abbreviations: str = ""
    """Words that keep their full stop, in any case, beyond those that spaCy lists."""


# Nominal suffixes in any order. It is a test of what may follow a name, not an analysis: its job
# is to refuse the tails of O'Neill, Kur'an and d'Artagnan.
_TURKIC = (
    r"(?:[aeiu](?=$|[dtyk][aeiudmsk]|m[iu]s)|[iu][nmz]|[iu]m[iu]z|[iu]n[iu]z|[iu]|y[aeiu]|y?l[ae]r?"
    r"|l[iu][kgq]?|l[ae]s|n?[dt][ae]n?|n[aeiu]|n[iu]n|n?c[aeiu]|s[iu][nz]?|s[ae]l?|y?[dt][iu][rmknz]?"
    r"|y?m[iu]s|m[iu]z|ys[ae]|y?ken|k[iu]n?|y?[iu][mz]|gil|vari|s?[ae]r|m[ae][kn]?|[mn])"
    r"(?:[aeiu]|[mnz]|y[aeiu]|y?l[ae]r?|l[iu][kgq]?|l[ae]s|[dt][ae]n?|c[aeiu]|s[iu]|s[ae]"
    r"|y?[dt][iu][rk]?|y?m[iu]s|ys[ae]|y?ken|ki|gil|m[ae]k){0,8}"
)

CONVENTIONS = {
    "tr": Conventions(
        dotless_i=True,
        endings=_TURKIC,
        abbreviations="prof dr doç yrd av sn org korg tümg tuğg ltd şti mah cad vb vs bkz hz st mr",
    ),
    "az": Conventions(dotless_i=True, endings=_TURKIC, abbreviations="prof dr"),
    "cs": Conventions(
        abbreviations="ing mgr bc mudr judr phdr rndr mvdr paeddr doc prof dr csc drsc např tzv "
        "tj atd apod mj resp sv st str č čp ul nám tel spol mil mld tis kpt plk mjr gen popř hod",
    ),
    "sk": Conventions(
        abbreviations="ing mgr bc mudr judr phdr rndr doc prof dr csc napr tzv atď resp sv str č "
        "ul nám tel spol mil mld tis kpt plk mjr gen hod",
    ),
    # Hungarian dates put a full stop after the year.
    "hu": Conventions(joiners="-", ordinal_digits=4),
    "fi": Conventions(joiners="-:", endings=r"(?:n|[tn]?a|h[aeiouy]n|ss?ta|ssa|ll[ae]|lta|ksi)"),
    "et": Conventions(joiners="-", endings=r"(?:i|[ie]?(?:s|st|sse|l|le|lt|ga|ks|ni|na|ta|t))"),
    "pl": Conventions(endings=r"(?:a|u|em|owi|ego|emu|m|ow|om|ami|ach)"),
}


_DEFAULTS = Conventions()


def conventions(lang: str) -> Conventions:
    return CONVENTIONS.get(lang, _DEFAULTS)
