fn keep(value: #{ELEMENT}) -> #{ELEMENT} {
    return value;
}

fn twice(value: #{ELEMENT}) -> #{ELEMENT} {
    return value + value;
}
