data modify storage demo:fsm gate set value {initial: shut, states: [{name: shut, final: true}]}
data modify storage demo:fsm door set value { \
  initial: "shut", \
  states: [{name: "shut", on_enter: ["creak", "say shut"], final: true}] \
}
