# A reaction entering a phase on the face.

string ONSET="onset"      # moving towards a step's expression
string APEX="apex"        # holding it
string OFFSET="offset"    # returning to rest
string IDLE="idle"        # over
string DROPPED="dropped"  # refused, or cut short by another reaction

std_msgs/Header header  # stamp: that of the first frame in this phase
string reaction_id
string stimulus_id
string name             # of the reaction
string expression       # of the step
string phase
