import math

import numpy as np
from geometry_msgs.msg import Point, PointStamped
from kit.live import weight
from std_msgs.msg import Float32

from face_behaviour import msg
from face_behaviour.nodes.hosting import qos


def test_on_each_input_of_the_animator_it_is_dropped_and_counted_and_the_next_acts(ros):
    ros.listen("landmarks", "blendshapes", "head")
    animator = ros.start("animator", seed=1)
    nowhere = PointStamped(point=Point(x=1.0, y=math.nan))
    for topic, message in {
        "reaction": msg.Reaction(steps=[msg.Step(expression="fear", intensity=math.nan)]),
        "mirror": msg.Blendshapes(names=["jawOpen"], weights=[math.nan]),
        "mood": msg.Mood(arousal=math.inf),
        "utterance": msg.Utterance(symbols=["AA"], starts=[0.0], ends=[math.nan]),
        "speech_level": Float32(data=math.nan),
        "look_at": nowhere,
        "attended_at": nowhere,
    }.items():
        counted = f"dropped a message on {topic} (1 so far)"
        profile = qos.LATCHED if topic == "mood" else qos.EVENTS
        ros.publish(topic, message, profile=profile)
        ros.logged(animator, counted)
    ros.publish("look_at", PointStamped(point=Point(x=1.0, y=0.7)))
    ros.publish("utterance", msg.Utterance(symbols=["AA"], starts=[0.0], ends=[30.0]))
    ros.first("head", lambda head: head.position[0] > 0.45)
    ros.first("blendshapes", lambda shapes: weight(shapes, "jawOpen") > 0.2)
    assert np.isfinite([frame.xyz for frame in ros.heard["landmarks"]]).all()
