# Calls formingMagicSquare(s), with s an array of three arrays.

require 'stringio'

# Loads the student's file, less the top-level statements that lead to the input or the function.
module JudgeDriver
  FILE = File.expand_path(ENV.fetch('JUDGE_FILE'))
  FUNCTION = ENV.fetch('JUDGE_FUNCTION').to_sym
  INPUT = %i[gets readline readlines STDIN $stdin ARGF $<].freeze
  METHODS = %i[DEFN DEFS].freeze
  DEFINITIONS = (METHODS + %i[CLASS MODULE SCLASS]).freeze
  Tree = RubyVM::AbstractSyntaxTree

  class << self
    def run
      grid = $stdin.read.split.map(&:to_i).each_slice(3).to_a
      before = Object.constants
      quietly { load_definitions }
      result = receiver(Object.constants - before).send(FUNCTION, grid)
      # A function that returns nothing has printed its answer.
      File.write(ENV.fetch('JUDGE_RESULT'), "#{result}\n") unless result.nil?
    end

    private

    def quietly
      $stdout = StringIO.new
      yield
    ensure
      $stdout = STDOUT
    end

    def load_definitions
      source = File.read(FILE, encoding: 'UTF-8')
      TOPLEVEL_BINDING.eval(guarded(source), FILE)
    rescue SyntaxError
      load_whole
    end

    # Ruby's tree leaves some brackets outside their statement, which then cannot be wrapped.
    def load_whole
      load FILE
    rescue StandardError, SystemExit
      nil
    end

    # What is kept may need what was left out, so each statement is allowed to fail by itself.
    def guarded(source)
      body = Tree.parse(source).children.last
      statements = (body.type == :BLOCK ? body.children : [body]).compact
      unwanted = names_to_avoid(statements)
      lines = source.b.lines
      statements.reverse_each do |statement|
        next if DEFINITIONS.include?(statement.type)

        ending = (names_in(statement) & unwanted).empty? ? 'end' : 'end if false'
        lines[statement.last_lineno - 1].insert(statement.last_column, "; rescue StandardError, SystemExit; #{ending}")
        lines[statement.first_lineno - 1].insert(statement.first_column, 'begin; ')
      end
      lines.join.force_encoding('UTF-8')
    end

    # The function, the input, and the methods that lead to either.
    def names_to_avoid(statements)
      methods = statements.select { |statement| statement.type == :DEFN }.map(&:children)
      names = [FUNCTION, *INPUT]
      loop do
        leading = methods.reject { |_, body| (names_in(body) & names).empty? }.map(&:first)
        return names if (leading - names).empty?

        names |= leading
      end
    end

    def names_in(node)
      return [node] if node.is_a?(Symbol)
      return [] unless node.is_a?(Tree::Node) && !METHODS.include?(node.type)

      node.children.flat_map { |child| names_in(child) }
    end

    # The function may stand at the top, or in a class or module of the student's.
    def receiver(constants)
      top = TOPLEVEL_BINDING.receiver
      return top if top.respond_to?(FUNCTION, true)

      owners = constants.map { |name| Object.const_get(name) }.grep(Module)
      owners.find { |owner| owner.respond_to?(FUNCTION) } ||
        owners.grep(Class).find { |owner| owner.method_defined?(FUNCTION) }&.new || top
    end
  end
end

JudgeDriver.run
