#import frame::shaded

@fragment
fn main() -> @location(0) vec4f {
#ifdef HALVED
    return vec4(shaded().rgb * 0.5, 1.0);
#else
    return shaded();
#endif
}
