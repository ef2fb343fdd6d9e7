"""Every edit operator, with the places that it applies to and its cost.

An operator takes the code and a place: a node, a gap between statements, or a watched slot. It gives the
node's new source, or a `Change`, or a `Template`. The lower its cost, the more often it undoes a real fault,
and the sooner the search tries it. Those marked SLIP are also mistakes that people make, and the audit makes
its wrong versions with them.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from types import UnionType
from typing import Any, NamedTuple

from fmgui.worker.editing import calls, conditions, constants, containers, names, signs, statements, templates
from fmgui.worker.editing.code import Change, Code, Gap
from fmgui.worker.editing.slots import FilterSlot, KeySlot, StatementSlot, ValueSlot
from fmgui.worker.editing.templates import Template


class Operator(NamedTuple):
    function: Callable[[Code, Any], Iterable[str | Change | Template]]
    place: type | UnionType
    cost: float
    is_slip: bool = False

    def edits(self, code: Code, place: Any) -> Iterator[Change | Template]:
        for edit in self.function(code, place):
            if not isinstance(edit, str):
                yield edit
            elif edit != code.source(place):
                yield code.replacement(place, edit)


def operators_for(place: object) -> list[tuple[str, Operator]]:
    """Those that apply to the place, each with the kind of edit that it makes."""
    return [(kind, row) for kind, rows in OPERATORS.items() for row in rows if isinstance(place, row.place)]


SLIP = True
_SIMPLE_STATEMENT = ast.Assign | ast.AugAssign | ast.Expr | ast.Return

# By kind of edit, in the words with which the search says what it has tried.
OPERATORS = {
    "operators": [
        Operator(signs.other_division, ast.BinOp | ast.AugAssign, 0.95, SLIP),
        Operator(signs.other_boundary, ast.Compare, 1.0, SLIP),
        Operator(signs.opposite_sign, signs.Operation, 1.4, SLIP),
        Operator(signs.one_sided, ast.Compare, 1.4, SLIP),
        Operator(signs.offset_dropped, ast.BinOp, 1.45),
        Operator(signs.remainder_dropped, ast.BinOp, 1.6, SLIP),
        Operator(signs.prefix_dropped, ast.UnaryOp, 1.6, SLIP),
        Operator(signs.key_reversed, ast.expr, 1.6),
        Operator(signs.position_off_by_one, ast.expr, 1.5),
        Operator(signs.absolute_difference, ast.BinOp, 1.6),
        Operator(signs.related_sign, signs.Operation, 1.8),
        Operator(signs.operands_exchanged, ast.BinOp, 1.8),
        Operator(signs.one_operand, ast.BinOp, 1.9),
        Operator(signs.other_bound, ast.Compare, 1.9),
        Operator(signs.regrouped, ast.BinOp, 2.0),
        Operator(signs.off_by_one, ast.expr, 2.0),
        Operator(signs.related_sign_grouped, ast.BinOp, 2.1),
        Operator(signs.other_rounding, ast.BinOp, 2.2),
        Operator(signs.remainder_from_one, ast.BinOp, 2.2),
    ],
    "names": [
        Operator(names.opposite_function, names.Named, 1.4, SLIP),
        Operator(names.partner_variable, ast.Name, 1.65, SLIP),
        Operator(names.other_variable, ast.Name, 1.7),
        Operator(names.related_function, names.Named, 1.8),
        Operator(names.variables_exchanged, ast.Subscript | ast.Call | _SIMPLE_STATEMENT, 2.1),
        Operator(names.other_global, ast.Name, 2.1),
        Operator(names.other_attribute, ast.Attribute, 2.2),
        Operator(names.other_variable_throughout, ast.BoolOp | _SIMPLE_STATEMENT, 2.4),
    ],
    "constants": [
        Operator(constants.nearby_number, ast.Constant | ast.UnaryOp, 1.65, SLIP),
        Operator(constants.opposite_truth, ast.Constant, 1.65, SLIP),
        Operator(constants.other_format, ast.JoinedStr | ast.Constant, 2.0),
        Operator(constants.respelled_text, ast.Constant, 2.0),
        Operator(constants.other_literal, ast.Constant | ast.UnaryOp | ast.Call, 2.2),
        Operator(templates.member_added, ValueSlot, 2.3),
        Operator(constants.rescaled_number, ast.Constant | ast.UnaryOp, 2.6),
    ],
    "calls": [
        Operator(calls.shorter_range, ast.Call, 1.55, SLIP),
        Operator(calls.cleaning_dropped, ast.Call, 1.6, SLIP),
        Operator(calls.keyword_dropped, ast.Call, 1.6, SLIP),
        Operator(calls.shifted_range, ast.Call, 1.6),
        Operator(calls.arguments_exchanged, ast.Call, 1.8),
        Operator(calls.argument_dropped, ast.Call, 1.9),
        Operator(calls.methods_exchanged, ast.Call, 1.9),
        Operator(calls.call_dropped, ast.Call, 2.0),
        Operator(calls.optional_argument, ast.Call, 2.0),
        Operator(calls.other_end, ast.Call, 2.1),
        Operator(calls.rounded_half_up, ast.Call, 2.3),
        Operator(calls.helper_called, ast.Name | ast.Subscript, 2.0),
    ],
    "containers": [
        Operator(containers.first_item, ast.List, 1.8),
        Operator(containers.items_exchanged, containers.Display, 1.9),
        Operator(containers.subscript_dropped, ast.Subscript, 1.9),
        Operator(containers.subscript_for_name, ast.Name, 2.0),
        Operator(containers.other_target, ast.Name | ast.Subscript | ast.Attribute, 2.0),
        Operator(containers.rows_not_shared, ast.BinOp, 2.0),
        Operator(containers.other_order, ast.expr, 2.0),
        Operator(containers.other_container, containers.Display | ast.ListComp | ast.SetComp, 2.1),
        Operator(containers.other_nesting, ast.expr, 2.2),
        Operator(containers.other_slice, ast.Subscript, 2.2),
        Operator(containers.item_dropped, containers.Display, 2.2),
        Operator(containers.lookup_with_default, ast.Subscript, 2.3),
    ],
    "conditions": [
        Operator(conditions.clause_dropped, ast.BoolOp, 1.6, SLIP),
        Operator(conditions.filter_dropped, conditions.Comprehension, 1.6, SLIP),
        Operator(conditions.always_true, ast.If, 1.6, SLIP),
        Operator(conditions.one_branch, ast.IfExp, 1.6, SLIP),
        Operator(conditions.truth_for_none, ast.Compare, 1.6, SLIP),
        Operator(conditions.none_for_truth, ast.expr, 1.6),
        Operator(conditions.toggled, ast.Assign, 1.7),
        Operator(conditions.results_exchanged, ast.IfExp, 1.9),
        Operator(conditions.negated, ast.expr, 1.9),
        Operator(conditions.clauses_exchanged, ast.BoolOp, 2.0),
        Operator(conditions.clauses_regrouped, ast.BoolOp, 2.0),
        Operator(conditions.one_bound, ast.Compare, 2.0),
    ],
    "statements": [
        Operator(statements.result_kept, ast.Expr, 1.45),
        Operator(statements.other_jump, ast.Break | ast.Continue, 1.4, SLIP),
        Operator(statements.if_for_while, ast.While, 1.4, SLIP),
        Operator(statements.overwritten, ast.AugAssign, 1.4, SLIP),
        Operator(statements.step_dropped, ast.stmt, 1.6, SLIP),
        Operator(statements.other_keyword, ast.If, 1.7),
        Operator(statements.loops_exchanged, ast.For, 1.8),
        Operator(statements.other_yield, ast.Expr, 1.9),
        Operator(statements.moved_nearby, ast.stmt, 1.9),
        Operator(statements.assigned_together, ast.Assign, 2.0),
        Operator(statements.other_update, ast.Assign | ast.AugAssign, 2.0),
        Operator(statements.condition_dropped, ast.If, 2.0),
        Operator(statements.branches_exchanged, ast.If, 2.0),
        Operator(statements.jump_for_return, ast.Return, 2.0),
        Operator(statements.jump_added, Gap, 2.0),
        Operator(statements.statement_dropped, ast.stmt, 2.1),
        Operator(statements.other_item_update, ast.Assign | ast.Expr, 2.2),
        Operator(statements.moved_here, Gap, 2.3),
        Operator(statements.copied_here, Gap, 2.4),
        Operator(statements.copied_for_other_end, Gap, 2.6),
        Operator(statements.copied_for_other_direction, Gap, 2.6),
    ],
    # A template costs this, and also the size of the term that fills its hole.
    "new expressions": [
        Operator(templates.new_value, ValueSlot, 1.4),
        Operator(templates.clause_added, ValueSlot, 1.4),
        Operator(templates.tie_break_added, KeySlot, 1.5),
        Operator(templates.new_sort_key, KeySlot, 1.6),
        Operator(templates.new_condition, ValueSlot, 1.6),
        Operator(templates.filter_added, FilterSlot, 1.7),
        Operator(templates.first_key_added, KeySlot, 1.8),
        Operator(templates.new_lookup_key, ValueSlot, 1.8),
        Operator(templates.longer_lookup_key, ValueSlot, 2.0),
        Operator(templates.summand_added, ValueSlot, 2.0),
        Operator(templates.clamped, ValueSlot, 2.0),
        Operator(templates.wrapped_around, ValueSlot, 2.6),
        Operator(templates.rescaled, ValueSlot, 2.3),
        Operator(templates.conditional_result, ValueSlot, 2.3),
        Operator(templates.conditional_step, ValueSlot, 2.4),
    ],
    "new statements": [
        Operator(templates.assignment_added, StatementSlot, 1.9),
        Operator(templates.update_added, StatementSlot, 1.9),
        Operator(templates.item_call_added, StatementSlot, 1.9),
        Operator(templates.item_assignment_added, StatementSlot, 2.1),
        Operator(templates.plain_call_added, StatementSlot, 2.3),
    ],
    "new guards": [
        Operator(templates.lookup_guarded, ValueSlot, 1.9),
        Operator(templates.statement_guarded, StatementSlot, 1.7),
        Operator(templates.guarded_jump, StatementSlot, 1.8),
        Operator(templates.guarded_known_return, StatementSlot, 2.0),
        Operator(templates.guarded_new_return, StatementSlot, 2.2),
        Operator(templates.guarded_step, StatementSlot, 2.4),
    ],
}
COST_OF_A_TERM = {1: 0.35, 2: 0.7, 3: 1.05, 4: 1.55, 5: 2.1, 6: 2.7}  # by its size
COST_OF_A_BARE_CONSTANT = 0.35  # more, where the term is a constant that replaces a whole expression
