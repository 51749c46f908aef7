"""The words of stage directions, and what each shows. The choices are model-labelled.

A row is `cue = words`. A cue is an expression or a gesture that every character has, with an
intensity after a colon, or several of them joined by `+`. A cue of `-` shows nothing.
"""

from __future__ import annotations

GESTURES = frozenset((
    "nod", "shake", "blink", "wink", "brow_flash", "eye_roll", "double_take", "sigh", "yawn",
    "laugh", "head_tilt", "startle", "bounce", "jolt", "thrust", "tremble", "shudder",
))  # fmt: skip


def rows(text: str) -> dict[str, str]:
    """The cue of each word in a table. A row may go on in lines without ` = `."""
    cues: dict[str, str] = {}
    cue = ""
    for line in text.strip().splitlines():
        head, found, words = line.rpartition(" = ")
        cue = head.strip() if found else cue
        cues |= dict.fromkeys(words.split(), cue)
    return cues


def words(text: str) -> frozenset[str]:
    """The words of a list."""
    return frozenset(text.split())


# These expressions go by their own names.
EXPRESSIONS = words("""
    neutral happiness sadness surprise anger fear disgust contempt happy sad surprised angry scared
    disgusted pleading vulnerable despaired guilty disappointed embarrassed horrified skeptical
    annoyed furious suspicious rejected bored tired asleep confused amazed excited curious thinking
    empathetic sleepy joy distress disappointment hope relief pride gratitude love happy_for
    gloating remorse hate sorry_for resentment afraid dazed
""")

# Each stands for its adverb too, as `sad` does for `sadly`.
FEELINGS = dict(zip(EXPRESSIONS, EXPRESSIONS, strict=True)) | rows("""
    happy = joyful joyous cheerful cheery delighted delight glad pleased merry gleeful glee upbeat
        smiley jolly
    happy:0.7 = amused amusement playful friendly teasing mischievous cheeky humorous silly
        lighthearted encouraging welcoming positive
    happy:0.5 = warm warmth kind bright content satisfied polite
    excited = excitement enthusiastic enthusiasm eager thrilled ecstatic elated energetic
    sad = unhappy sorrow sorrowful gloomy glum melancholy melancholic mournful tearful upset lonely
        heartbroken depressed dejected grief hurt miserable
    sad:0.5 = wistful somber sombre nostalgic
    angry = mad irate outraged
    furious = rage enraged fury
    annoyed = annoyance irritated irritation frustrated frustration exasperated impatient grumpy
    afraid = fearful frightened terrified panicked panic alarmed
    afraid:0.5 = nervous anxious anxiety worried worry uneasy tense
    surprised = shocked shock astonished stunned startled
    amazed = amazement awe awed impressed wonder
    confused = confusion puzzled perplexed baffled bewildered unsure uncertain quizzical
    curious = curiosity interested interest intrigued inquisitive
    thinking = thoughtful pensive contemplative reflective thought
    empathetic = empathy empathic sympathetic sympathy compassionate compassion caring concerned
        concern reassuring comforting supportive understanding soothing
    embarrassed = embarrassment shy sheepish bashful awkward flustered
    guilty = guilt ashamed shame
    remorse:0.7 = apologetic sorry regretful remorseful regret
    skeptical = sceptical doubtful dubious
    contempt = contemptuous scornful disdainful
    contempt:0.5 = sarcastic sarcasm ironic wry mocking
    gloating:0.7 = smug sly
    pride = proud triumphant
    pride:0.5 = confident
    gratitude = grateful thankful appreciative
    love = loving affectionate affection fond tender
    hope = hopeful optimistic
    relief = relieved
    despaired = despair desperate hopeless
    horrified = horror appalled
    tired = weary exhausted
    sleepy = drowsy
    bored = boredom
    neutral = calm serious deadpan stern solemn
""")

# A person does these to express something, so `(nods)` is a direction wherever it stands.
ACTS = rows("""
    happy:0.7 = smile
    happy = grin beam
    gloating:0.6 = smirk
    laugh = laugh cackle guffaw
    laugh:0.6 = chuckle giggle snicker chortle snigger
    nod = nod bow
    wink = wink
    blink = blink
    sigh = sigh exhale
    sigh:0.6 = groan huff
    yawn = yawn
    surprised = gasp
    sad:0.6 = frown pout sniffle whimper
    sad = cry sob weep
    angry = scowl glare growl snarl
    annoyed = grumble facepalm
    contempt = sneer scoff
    disgusted:0.6 = grimace wince cringe
    embarrassed = blush
    suspicious:0.6 = squint
    thinking = think ponder muse
    excited = cheer squeal clap applaud
    love:0.7 = hug
    brow_flash = wave
    head_tilt = shrug
    shudder = shudder shiver
    tremble = tremble
    startle = flinch
    bounce = bounce
    pause = pause hesitate
    - = whisper murmur mutter mumble shout yell scream cough sneeze sniff snort gulp hum whistle
        sing inhale breathe stammer stutter beep boop whir whirr buzz chirp purr gesture salute
        fidget snore hiccup dance twirl
""")
# The commonest acts in Chinese, Japanese, French, German and Spanish
ACTS |= rows("""
    happy:0.7 = 微笑 微笑着 微笑む sourit lächelt sonríe
    laugh:0.6 = 笑 轻笑 大笑 rit lacht ríe
    nod = 点头 点点头 うなずく nickt asiente
    shake = 摇头 摇摇头
    sigh = 叹气 ため息 soupire seufzt suspira
    wink = 眨眼 眨眨眼 zwinkert guiña
    head_tilt = 歪头
""")
# A thing can do these too, as in `(takes a minute)`, so they need more to make a direction.
MOVES = words("""
    look glance gaze stare peer lean tilt cock turn raise lift lower arch shake roll take clear tap
    scratch rub stroke point nudge pat hold put place cross fold clasp spread extend reach offer
    give make open close widen narrow furrow wrinkle bite purse stick wipe cover adjust straighten
    stand sit step walk jump hop spin stretch wiggle wag flash light perk snap speak say talk listen
    wait try pretend start begin burst let draw pull pick grab throw check consider process scan
    move sway bob soften brighten sparkle twinkle glow drop hang swallow blow tear pound slam knock
    push press pour sip drink eat chew lick set hand kneel crouch run rush flap flex crack shuffle
    pace swivel rotate zoom beckon motion mime juggle polish flip toss catch touch squeeze tug hide
    peek fade falter
""")
# Two words that make a cue together, in any order and any form.
PAIRS = rows("""
    shake = shake&head
    eye_roll = roll&eye
    brow_flash = raise&eyebrow raise&brow lift&eyebrow arch&eyebrow wiggle&eyebrow flash&brow
    head_tilt = tilt&head cock&head
    double_take = double&take
    nod = thumb&up
    sigh:0.6 = deep&breath
    surprised = widen&eye wide&eye drop&jaw
    confused = furrow&brow scratch&head
    suspicious = narrow&eye
    disgusted:0.6 = wrinkle&nose
    thinking = tap&chin stroke&chin rub&chin
    excited = light&eye light&face sparkle&eye
    happy = twinkle&eye
    sad = tear&eye hang&head
    neutral = smile&fade smile&falter grin&fade
    - = clear&throat
""")
LOOKS = words("look glance gaze stare peer")
SIDES = {"left": "left", "right": "right", "up": "up", "down": "down"}
SIDES |= dict.fromkeys(("away", "around", "aside", "sideways"), "away")

# Nouns that are directions by themselves.
SOUNDS = rows("""
    laugh = laughter lol
    eye_roll = eyeroll
    shake = headshake
    pause = silence beat
    - = applause sfx music noise static inaudible ahem breath crosstalk
""")
BODY = words("""
    head eye eyebrow brow face mouth lip chin cheek nose jaw ear tongue teeth forehead throat hand
    arm finger thumb shoulder fist chest breath voice tone gaze expression antenna antennae tail
    glasses closer forward around
""")
# How much of the cue a word asks for, or of a pause.
DEGREES = dict.fromkeys(words("soft slight gentle faint quiet little small subtle mild"), 0.6)
DEGREES |= dict.fromkeys(words("short brief quick light weak tiny"), 0.6)
LONG = words("long dramatic awkward")
# These may stand in a direction, but make none.
FILLERS = frozenset((*DEGREES, *LONG)) | words("""
    a an the with in and but then of very big wide broad deep loud heavy hearty slow low bit more
    my his her its their still again back out up down to for at moment second while tone voice
    face expression look emotion mood emoji feeling sounding sound knowing genuine sweet firm
    sincere reassured robotic mechanical excitedly agreement approval himself herself itself myself
""")
LABELS = words("""
    emotion emotions expression mood feeling tone face gesture action emote animation sentiment
    style voice sound sfx
""")
