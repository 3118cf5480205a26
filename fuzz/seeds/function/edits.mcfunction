# A comment
data merge storage a:b {t: {initial: x, states: [{name: x}]}, n: [I; 1, 2]}
data modify storage a:b t.states append value {name: y, \
  final: true}
data modify storage a:b t.states[{name: x}].transitions insert 0 value {on: go, to: y}
data modify storage a:b u set from storage a:b t
data modify storage a:b u.states[] merge value {on_enter: "say hi"}
data modify storage a:b n prepend from storage a:b n[-1]
data remove storage a:b u.states[0]."on_enter"
execute as @a[tag=x] run data modify storage a:b t.initial set string entity @s Name 0 1
execute store result storage a:b t.n int 1 run say hi
$data modify storage a:b $(key) set value 1
return 0
