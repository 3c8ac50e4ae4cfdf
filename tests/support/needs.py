"""Tests that need something without plainly asking for it, by `FILE::NAME` patterns.

A test that runs git or `sh`, or limits a process, is skipped at that point and need not be here.
"""

from fnmatch import fnmatchcase

from tests.support.system import GIT_PROGRAM, LINKS, POSIX, SHELL

NEEDS = {
    # The product is expected to ask git, or to keep the log's second copy in git's folder.
    GIT_PROGRAM: (
        "test_second_copy.py::*",
        "test_ignore_rules.py::*",
        "test_first_screen.py::test_work_is_called_uncommitted_*",
        "test_points.py::*",
        "test_losses.py::*",
        "test_no_hooks.py::test_session_that_goes_on_in_a_second_file_*",
        "test_stream.py::test_later_calls_write_no_event_*",
        "test_location.py::test_session_that_is_turned_off_*",
        "test_private_data.py::test_digests_go_a_month_*",
        "test_private_data.py::test_backup_that_is_put_back_*",
        "test_private_data.py::test_narrow_export_*command3?",
        "test_kiro_and_cursor_files.py::test_user_scope_also_wires_*",
        "test_mixed.py::*",
        "test_restore.py::*",
        "test_faults_mixed.py::*",
        "test_clients.py::test_user_scope_follows_the_variable_*",
        "test_doctor.py::test_no_wired_host_and_an_unsound_store_*",
        "test_drift.py::test_constrained_path_shows_*",
        "test_drift.py::test_edit_inside_an_untracked_file*",
        "test_drift.py::test_nothing_is_written_to_gits_*",
        "test_exports.py::test_queries_in_the_docs_*",
        "test_exports.py::test_session_is_a_trace_*",
        "test_host_turns.py::test_task_made_after_continue_*options2?",
        "test_init.py::test_second_run_changes_nothing_*user?",
        "test_location.py::test_hooks_do_nothing_without_consent_*",
        "test_location.py::test_log_cut_short_*",
        "test_location.py::test_log_that_alone_was_deleted_*",
        "test_memory.py::test_journal_opens_with_its_schema_*",
        "test_merged_erasures.py::test_text_that_only_a_restore_point_*",
        "test_merged_erasures.py::test_words_from_before_both_*options2?",
        "test_prompts.py::test_cyrillic_survives_*",
        "test_summary.py::test_most_important_comes_first_*",
        "test_task_files.py::test_configured_pattern_is_followed?[*][*]/*",
        "test_typed_input.py::test_place_is_resolved",
        "test_typed_input.py::test_place_that_is_no_one_file_*could be*",
        "test_verify.py::test_verify_does_not_restore_a_deleted_log",
        "test_verify.py::test_verify_names_the_first_bad_event_*",
        "test_one_answer.py::*",
        "test_views_agree.py::*",
        "test_who_did_what.py::*",
        "test_story.py::test_last_turn_reads_as_a_story",
        "test_auto_tasks.py::test_pass_under_a_wrapper_*",
    ),
    # A script, an agent's shell, or hook commands that an earlier release wrote for sh.
    SHELL: (
        "test_attribution.py::test_work_with_no_task_is_grouped_*",
        "test_checkouts.py::test_second_change_to_a_dirty_submodule_*",
        "test_checkouts.py::test_shell_change_in_a_submodule_*",
        "test_filters.py::test_session_has_its_own_commits_*",
        "test_guard.py::test_stop_asks_once_when_files_changed_*",
        "test_guard.py::test_stop_check_works_without_git",
        "test_guard.py::test_users_deletion_is_not_the_agents_*",
        "test_one_answer.py::test_run_that_finds_no_test_*False?",
        "test_views_agree.py::*",
        "test_who_did_what.py::test_*shell*",
        "test_who_did_what.py::test_running_sessions_*True?",
        "test_drift.py::test_git_that_hangs_*",
        "test_released_hooks.py::test_released_command_still_works_*",
        "test_upgrade.py::test_doctor_says_that_a_config_lacks_*",
        "test_upgrade.py::test_released_hooks_are_no_problem_*",
    ),
    # Signals, file modes, FIFOs, `preexec_fn`, and time zones in TZ.
    POSIX: (
        "test_auto_tasks.py::test_kill_at_any_step_*",
        "test_processes.py::test_a_process_is_described_as_psutil_does",
        "test_bad_input.py::test_closed_stdin_and_stdout_*",
        "test_ignore_rules.py::test_link_*",
        "test_init.py::test_files_identity_survives*",
        "test_stream.py::test_tool_calls_stay_out_of_the_log_*",
        "test_stream.py::test_unusable_transcript_*fifo?",
        "test_survival.py::test_*_killed_at_each_step*",
        "test_survival.py::test_held_lock_*",
        "test_survival.py::test_midnight_daylight_saving_*",
        "test_survival.py::test_read_only_store_*",
        "test_time_limits.py::test_hook_that_reaches_its_deadline_*blocked?",
    ),
    LINKS: (
        "test_guard.py::test_record_and_constrained_paths_*",
        "test_location.py::test_no_link_in_the_store_*",
        "test_stream.py::test_unusable_transcript_*link?",
    ),
}


def needs_of(name):
    return [need for need, tests in NEEDS.items() if any(fnmatchcase(name, t) for t in tests)]
