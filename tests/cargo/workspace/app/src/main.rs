fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let ours = std::env::vars().filter(|(name, _)| {
        name.starts_with("CARGO_PROFILE_") || name.ends_with("_RUNNER") || name.contains("JOURNAL")
    });
    println!("{:?} {}", arguments, ours.count());
    let long = arguments.iter().any(|word| word == "long");
    work::spin(if long { 1_500_000_000 } else { 1_000_000 });
    std::process::exit(arguments.iter().any(|word| word == "fail") as i32 * 7);
}
