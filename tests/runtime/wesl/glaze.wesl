import project::frame::shaded;
import constants::STEPS;

@fragment
fn main() -> @location(0) vec4f {
    @if(HALVED) let gain = 0.5;
    @else let gain = 1.0;
    var color = shaded().rgb * gain / f32(STEPS);
    if constants::SWAPPED {
        color = color.bgr;
    }
    return vec4(color, 1.0);
}
