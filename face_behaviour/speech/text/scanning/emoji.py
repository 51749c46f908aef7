"""Emoji, emoticons and shortcodes, and what each shows. The choices are model-labelled."""

from __future__ import annotations

import re

from face_behaviour.speech.text.scanning.cursor import Cursor
from face_behaviour.speech.text.scanning.vocabulary import rows

LONGEST_EMOJI = 32  # code points; a family with skin tones has eleven

# Pictures, flags, dingbats and drawn lines, but not the star of a rating or the signs of music.
PICTURES = (
    "\U0001f000-\U0001faff\U000e0020-\U000e007f\u2500-\u2604\u2606-\u266c\u2670-\u27bf\u2b00-\u2bff"
    "\u2139\u2194-\u2199\u21a9\u21aa\u231a\u231b\u2328\u23cf\u23e9-\u23fa\u24c2\u2934\u2935"
    "\u3030\u303d\u3297\u3299"
)
PICTURE = re.compile(f"[{PICTURES}]")
KAOMOJI = re.compile(r"\W{1,6}[‿◡◕ᴗω▽‸﹏]\W{1,6}")  # the inside of a face such as (◕‿◕)
_JOINER = "\u200d"
_MODIFIERS = "\U0001f3fb-\U0001f3ff\ufe0e\ufe0f"
_ONE = re.compile(f".[{_MODIFIERS}]*(?:{_JOINER}.?[{_MODIFIERS}]*)*")

EMOJI = rows(f"""
    happy = 😀 😃 😄 😁 😊 ☺ 😺 😸 🤗 😋 😇 🤠 ☻ 😛 😝 🤪
    happy:0.6 = 🙂 🙃 🤓 🤭
    happy+laugh = 😂 🤣 😆 😹
    happy:0.6+wink = 😜
    wink = 😉
    excited = 🤩 🥳 🎉 🎊 🙌 👏
    love = 😍 🥰 😘 😗 😙 😚 😻 ❤ ♥ 💕 💖 💗 💓 💞 💙 💚 💛 💜 🧡 🤍 🫶
    pride:0.7 = 😎 💪
    gloating:0.7 = 😏 😈 😼
    relief = 😌
    gratitude = 🙏 🥹
    sad = 😢 😭 😞 😔 ☹ 😿 💔 😥 😓
    sad:0.6 = 🙁 🥲
    despaired = 😩 😫 😖 😣
    pleading = 🥺
    angry = 😠 😡 👿 😾 💢
    furious = 🤬
    annoyed = 😤 😒 😑 🤦
    afraid = 😨 😰 😧 🙀
    afraid:0.5 = 😟 😬
    horrified = 😱
    surprised = 😮 😯 😲 😦
    amazed = 🤯
    embarrassed = 😳 😅 🙈 🫣
    disgusted = 🤢 🤮
    confused = 😕 🫤
    dazed = 😵 🥴
    thinking = 🤔 💭
    curious = 🧐
    skeptical = 🤨
    sleepy = 😴 😪 💤
    neutral = 😐 😶
    yawn = 🥱
    eye_roll = 🙄
    sigh = 😮{_JOINER}💨
    nod = 👍 👌 🙂{_JOINER}↕
    shake = 👎 🙅 🙂{_JOINER}↔
    head_tilt = 🤷
    brow_flash = 👋
""")
# Any other shortcode is read by its words, as `:angry_face:` is.
SHORTCODES = rows("""
    happy = blush smiley relaxed yum innocent hugs hugging_face stuck_out_tongue
    happy+laugh = joy rofl laughing satisfied face_with_tears_of_joy
    excited = tada partying_face star_struck raised_hands
    love = heart hearts red_heart heart_eyes kissing_heart sparkling_heart two_hearts
    pride:0.7 = sunglasses
    gratitude = pray
    sad = broken_heart pensive disappointed
    annoyed = unamused triumph
    horrified = scream
    surprised = open_mouth hushed
    embarrassed = flushed sweat_smile
    disgusted = nauseated_face
    sleepy = sleeping zzz
    nod = +1 thumbsup thumbs_up ok_hand
    shake = -1 thumbsdown thumbs_down
""")
EMOTICONS = rows(r"""
    happy:0.7 = :) :-) :)) :))) =) :] :^) :o) ^^ ^_^ ^.^ ^-^ (^_^) (^^) (^.^) :P :-P :p :-p
    happy = :D :-D =D :DD \o/
    happy+laugh = xD XD
    wink = ;) ;-) ;D ;P ;p
    sad:0.7 = :( :-( :(( =( :[
    sad = :'( :’( T_T ;_; (T_T) </3
    angry = >:( >:-(
    surprised = :O :-O :o :-o O_O o_o
    confused = :/ :-/ :\ :S o_O O_o o.O
    annoyed = -_- >_< >.< (-_-) (>_<)
    neutral = :| :-|
    love = :* :-* <3
    head_tilt = ¯\_(ツ)_/¯
""")
EMOTICON_STARTS = frozenset(face[:stop] for face in EMOTICONS for stop in range(1, len(face) + 1))


def emoji_at(cursor: Cursor) -> tuple[int, str]:
    """The length and the cue of the emoji that comes next, with its skin tone and joined parts."""
    run = cursor.run(f"{PICTURES}{_JOINER}{_MODIFIERS}", limit=LONGEST_EMOJI)
    whole = found[0] if (found := _ONE.match(run)) else run
    plain = re.sub(f"[{_MODIFIERS}]", "", whole)
    return len(whole), EMOJI.get(plain) or EMOJI.get(whole[0], "-")


def emoticon_at(cursor: Cursor) -> str:
    """The emoticon that comes next, if it is no part of a word, a number or an address."""
    length = 0
    while len(face := cursor.peek(0, length + 1)) > length and face in EMOTICON_STARTS:
        length += 1
    face = cursor.peek(0, length)
    if face not in EMOTICONS or re.match(r"[\w/\\*%'’-]", cursor.peek(length)):
        return ""
    if cursor.previous.isalnum() and not (face[-1] in ")(" and cursor.previous.isalpha()):
        return ""
    return (
        ""
        if face[-1] in "([" and cursor.previous.isalpha() and cursor.peek(length).strip()
        else face
    )


def shortcode_at(cursor: Cursor) -> str:
    """The name between the colons of the shortcode that comes next, or nothing."""
    if cursor.previous.isdigit():
        return ""
    name = cursor.run("a-z0-9_+-", 1, 48)
    if not re.fullmatch(r"[a-z][\w-]+|[-+]1|100|x", name) or cursor.peek(1 + len(name)) != ":":
        return ""
    return "" if cursor.previous.isalnum() and cursor.peek(2 + len(name)).isalnum() else name
