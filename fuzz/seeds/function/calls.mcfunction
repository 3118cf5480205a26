data modify storage a:b t set value {initial: x, states: [{name: x, on_enter: "function #bs.fsm:emit {name: m, signal: go, bind: global}", on_exit: "function a:f", transitions: [{on: go, to: x}]}]}
function #bs.fsm:init {name: m, uses: "a:b t"}
execute as @e run function #bs.fsm:init_as {name: 1, uses: "a:b t"}
return run function #bs.fsm:cancel {name: m, bind: local}
function #bs.fsm:validate with storage a:b args
schedule function a:f 1t
