// Where shadow casters are seen from. `View::shadow_pass` binds this group.

#import drift_lit::records::Caster

@group(0) @binding(0) var<uniform> caster: Caster;
