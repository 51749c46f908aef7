# Something that is tied to the words of an utterance.

string WORD="word"              # value: the word
string EMPHASIS="emphasis"
string EXPRESSION="expression"  # value: its name
string NOD="nod"
string SHAKE="shake"
string LOOK="look"              # value: left, right, up, down, two of those, or away
string BLINK="blink"

string kind
float64 start          # seconds from the utterance's start
float64 end            # the same; for a gesture it may be left at 0
string value
float64 intensity 1.0  # 0 to 1
