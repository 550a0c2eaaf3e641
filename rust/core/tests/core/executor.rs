use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use voxel_arena_core::executor::{Executor, Priority};

#[test]
fn jobs_run_in_order_and_survive_a_panic() {
    for executor in [Executor::new(1), Executor::inline()] {
        let (sender, done) = channel();
        for job in 0..5 {
            let sender = sender.clone();
            executor.spawn(Priority::Background, move || {
                assert_ne!(job, 2, "this one fails on purpose");
                sender.send(job).unwrap();
            });
        }
        drop(sender);
        assert_eq!(Vec::from_iter(done), [0, 1, 3, 4]);
    }
}

#[test]
fn meshing_goes_before_background_work_that_was_queued_earlier() {
    for executor in [Executor::new(1), Executor::inline()] {
        let (own, (sender, done)) = (executor.clone(), channel());
        executor.spawn(Priority::Meshing, move || {
            for priority in [Priority::Background, Priority::Meshing] {
                let sender = sender.clone();
                own.spawn(priority, move || sender.send(priority).unwrap());
            }
        });
        assert_eq!(Vec::from_iter(done), [Priority::Meshing, Priority::Background]);
    }
}

#[test]
fn a_job_that_waits_delays_no_other() {
    let (executor, (release, held)) = (Executor::new(1), channel::<()>());
    let waiting = executor.spawn_blocking(move || _ = held.recv());
    executor.spawn_blocking(|| {}).wait();
    assert!(!waiting.is_done());
    executor.spawn(Priority::Meshing, move || drop(release));
    waiting.wait();
    executor.shut_down();
}

#[test]
fn the_inline_executor_uses_only_the_calling_thread() {
    let (executor, (sender, threads)) = (Executor::inline(), channel());
    let note = move || sender.send(thread::current().id()).unwrap();
    executor.spawn(Priority::Meshing, note.clone());
    executor.spawn_blocking(note.clone());
    executor.map(vec![(); 2], |()| note());
    executor.run_on_threads(8, note);
    assert_eq!(Vec::from_iter(threads.try_iter()), [thread::current().id(); 5]);
}

#[test]
fn deferred_jobs_wait_to_be_run_and_a_long_one_takes_turns_with_the_others() {
    let (executor, (sender, done)) = (Executor::deferred(), channel());
    let (own, mut steps) = (sender.clone(), "abc".chars());
    let long = executor.spawn_steps(move || steps.next().map(|step| own.send(step)).is_some());
    for job in "12".chars() {
        let sender = sender.clone();
        executor.spawn(Priority::Meshing, move || sender.send(job).unwrap());
    }
    assert!(done.try_recv().is_err());
    assert!(long.run_step());
    while executor.run_deferred() {}
    assert_eq!(String::from_iter(done.try_iter()), "a1b2c");
    assert!(!long.run_step());
}

#[test]
fn a_deferred_step_that_was_long_waits_for_enough_time() {
    let (executor, pause) = (Executor::deferred(), Duration::from_millis(2));
    let mut steps = 0..2;
    executor.spawn_steps(move || steps.next().inspect(|_| thread::sleep(pause)).is_some());
    assert!(executor.run_deferred_within(pause / 2));
    assert!(!executor.run_deferred_within(pause / 2));
    assert!(executor.has_deferred());
    while executor.run_deferred() {}
    assert!(!executor.has_deferred());
}

#[test]
fn long_deferred_steps_take_turns_at_being_first() {
    let (executor, (sender, done)) = (Executor::deferred(), channel());
    for (name, pause) in [('a', 2), ('b', 2), ('c', 0)] {
        let sender = sender.clone();
        executor.spawn_steps(move || {
            thread::sleep(Duration::from_millis(pause));
            sender.send(name).is_ok()
        });
    }
    for _frame in 0..12 {
        executor.run_deferred();
        executor.run_deferred_within(Duration::from_millis(1));
    }
    let order = String::from_iter(done.try_iter());
    assert!("abc".chars().all(|name| order.matches(name).count() >= 4), "{order}");
}
