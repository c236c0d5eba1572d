use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use jhound_support::{OrderedQueue, map_in_order};
use rayon::ThreadPoolBuilder;

#[test]
fn results_come_in_order_and_few_run_ahead_until_an_error() {
    for threads in [1, 4] {
        let begun = AtomicUsize::new(0);
        let mut taken = Vec::new();
        let map = |item: usize| {
            begun.fetch_add(1, SeqCst);
            std::thread::yield_now();
            item
        };
        let take = |item| {
            assert!(begun.load(SeqCst) <= item + 2 * threads);
            taken.push(item);
            if item == 499 { Err("stop") } else { Ok(()) }
        };
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| map_in_order((0..1000).collect(), 2, map, take)), Err("stop"));
        assert_eq!(taken, Vec::from_iter(0..500));
    }
}

#[test]
fn a_queue_keeps_the_order_even_from_inside_a_pool_of_one() {
    for threads in [1, 4] {
        let results = ThreadPoolBuilder::new().num_threads(threads).build().unwrap().scope(|scope| {
            let mut queue = OrderedQueue::new(scope, 2);
            let mut results: Vec<_> = (0..100).filter_map(|item| queue.push(move || item)).collect();
            assert_eq!(results.len(), 100 - 2 * threads);
            results.extend(std::iter::from_fn(|| queue.pop()));
            results
        });
        assert_eq!(results, Vec::from_iter(0..100));
    }
}
