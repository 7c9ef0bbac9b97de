"""The words that headings are made of, as regular expressions."""

import re

from chaiwen.source.numerals import NUMERAL

CHAPTER_UNITS = "章回话話"
SECTION_UNITS = "节節幕折"
VOLUME_UNITS = "卷部篇集册冊季辑輯"

PROLOGUE = r"楔\s*子|序\s*章|引\s*子|序\s*幕|序\s*曲|引\s*章|序(?![\s：:]*[言号號])|(?i:prologue)"
ENDING = r"最?[终終]\s*[章回话話]|尾\s*[声聲]|尾章|末章|大?[结結]局|完[结結]章|(?i:epilogue)"
EXTRA = (
    r"番\s*外[篇卷章]?|外[传傳]|[后後]\s*[记記]|附\s*[录錄]"
    r"|[后後]日[谈談]|特[别別]篇|完[本结結]感言|新[书書][预預]告|[写寫]在最[后後]|跋"
)
INTERLUDE = r"[间間]章|幕[间間]|插曲"
VOLUME = rf"第\s*{NUMERAL}\s*[{VOLUME_UNITS}]分?|卷\s*之?{NUMERAL}"
UNNUMBERED_VOLUME = r"[上中下][卷部篇册冊]|[终終]卷|正文卷?|(?i:vip)(?:卷|章[节節])|作品相[关關]"

FRONT_MATTER = re.compile(
    r"\W*(?:目\s*[录錄次]|.{0,4}(?:[简簡]介|介[绍紹]|提要)|文案|封面|扉[页頁]|版[权權].{0,4}|[制製]作.{0,4}|前\s*言|[自代]序|序\s*言"
    r"|作品相[关關]|(?i:readme|cover|(?:table of )?contents))\W*"
)
_SURE_NOTICE = r"(?:上架|三江|新[书書]|[强強]推|封推|卷末|首[订訂])感言|(?:上架|入[vV])(?:通知|公告)|[单單]章求.{0,2}票"
NOTICE_NAME = (
    rf"{_SURE_NOTICE}|(?:今[天日晚])?[请請][个個]?(?:一天)?假(?:[条條]|[一两兩]天|通知|[说說]明)?|(?:[开開发發][个個])?[单單]章"
    r"|(?:更新|[停断斷]更)(?:通知|[说說]明)|[关關][于於]更新|卷末[总總][结結]"
)
_COMMON_WORDS = r"求(?:月票|推[荐薦]票?|首[订訂]|[订訂][阅閱]|收藏|追[读讀])|(?:重要)?(?:通知|公告)|感言|推[书書]"
"""These also stand on lines of their own inside chapters, so they name a notice only under a number or a mark."""
NOTICE = re.compile(rf"\W*(?:{NOTICE_NAME}|{_COMMON_WORDS})(?:\W.{{0,20}})?")
"""The heading of an author's announcement between two chapters."""
SURE_NOTICE = re.compile(_SURE_NOTICE)
"""Those that could not be the title of a chapter or a line of its story."""
INITIALS = "楔序引最终終尾末大结結完番外后後附特跋新写寫间間幕插上中下正作三强強封首单單更停断斷入今请請开開发發关關"
"""The first characters of the names above, by which most lines are passed over at once."""
