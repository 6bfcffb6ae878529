use criterion::{criterion_group, criterion_main, Criterion};

fn benchmarks(criterion: &mut Criterion) {
    criterion.bench_function("plain", |bencher| bencher.iter(|| work::spin(40_000)));
    criterion.bench_function("batched", |bencher| {
        bencher.iter_with_large_drop(|| work::spin(5_000))
    });
}

criterion_group!(group, benchmarks);
criterion_main!(group);
