from tests.engine.machine import MemoryMachine, run_machine


def test_memory_agrees_with_a_naive_model_and_its_past_does_not_move(place):
    run_machine(MemoryMachine, place, examples=8 if place.auth else 60)
